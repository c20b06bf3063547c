"""What the pages about the game share: form fields, template helpers and the GM's name."""
