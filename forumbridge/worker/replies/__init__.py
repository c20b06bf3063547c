"""Replies in the outbox, and the references by which the bot knows them again."""
