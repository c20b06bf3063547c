"""What the GM asks of the bot."""
