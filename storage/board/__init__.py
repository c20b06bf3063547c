"""The poller's tables: what it has read, what it owes the board, and what needs the GM."""
