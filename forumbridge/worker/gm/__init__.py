"""What the bot tells the GM, and what the GM asks of it."""
