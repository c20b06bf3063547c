"""Talks to boards. Knows nothing of the game."""
