"""HTML and BBCode: reading a page's links, forms and words, and writing a reply."""
