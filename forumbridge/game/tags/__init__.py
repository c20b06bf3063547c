"""The tags. Each is one definition, listed in ``catalogue``."""
