"""Requests to a board: paced, bounded, and logged in."""
