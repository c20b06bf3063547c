"""Rolls, their terms and their log, and the blows that follow them."""
