"""What the reader of a board marks in a post's text, for the game to see."""

MUTED = "\u2063"
"""Invisible. It follows the ``[`` of a bracket that is struck out or is a link's label."""
