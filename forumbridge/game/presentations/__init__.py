"""A recruit's sheet, from the post in which they present their character."""
