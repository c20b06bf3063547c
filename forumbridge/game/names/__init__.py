"""Characters' names: finding who bears one, and which ones are allowed."""
