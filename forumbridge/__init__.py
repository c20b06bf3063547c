"""The game master's assistant for play-by-post forums."""
