"""Step three of a round: post each reply exactly once."""
