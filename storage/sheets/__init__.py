"""Characters, what they are called and owe, and the history of their sheets."""
