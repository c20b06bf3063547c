"""Rolls: asking for one, making it, its effects, and amending it."""
