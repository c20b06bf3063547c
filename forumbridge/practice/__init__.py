"""A small board that speaks Forumactif's addresses, forms and markup, for the demo and tests."""
