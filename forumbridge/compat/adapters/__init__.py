"""Functions and classes of a release that the product no longer has, built on what it has now."""
