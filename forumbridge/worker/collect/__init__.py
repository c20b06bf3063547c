"""Step one of a round: find what is new on the board, and store it."""
