"""How a tag is found in a post and read into fields, whichever tag it is."""
