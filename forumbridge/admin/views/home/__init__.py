"""The home page: whether the bot is well, its alerts, and pasting a post."""
