"""Step two of a round: run the stored posts. It makes no request."""
