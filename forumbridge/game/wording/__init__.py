"""Results put into French and English."""
