"""The checks that a GM runs on a board: one that only reads, and one that posts."""
