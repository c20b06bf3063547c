"""Making and amending rolls, and what they do to hit points."""
