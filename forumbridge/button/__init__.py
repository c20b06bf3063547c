"""The composer, as one script for the board's editor and another for the admin page."""
