"""The formats of the campaign's file: their schema, and the migrations between them."""
