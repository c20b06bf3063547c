"""A post from its text to its reply: finding its tags, and running all or none of them."""
