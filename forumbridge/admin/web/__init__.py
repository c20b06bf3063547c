"""What any view needs, whatever it shows: its context, forms, paging and translation."""
