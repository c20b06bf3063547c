"""Step four of a round: keep the sheets topic, the profiles and the rest in step."""
