"""What the bot keeps up to date on the board, besides its replies."""
