"""Dice expressions: reading them, working them out from faces handed in, and their chances."""
