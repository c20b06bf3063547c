"""What characters hold, and how it changes hands."""
