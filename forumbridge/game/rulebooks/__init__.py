"""Changing the campaign's rulebook: checking a new one, previewing it and adopting it."""
