"""Step two of a round: run the stored posts and requests. It makes no request of the board."""
