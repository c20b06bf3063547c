"""Text in both directions: comparing what people type, and building sentences."""
