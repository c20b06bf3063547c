"""What a tag is, how its text is read, and what each one does."""
