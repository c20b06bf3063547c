"""The tags themselves, a module for each family. ``catalogue`` lists them."""
