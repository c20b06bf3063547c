"""Whether the bot is doing its job, and telling the GM when it is not."""
