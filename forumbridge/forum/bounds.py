"""How much time and work a board may cost. Read as ``bounds.NAME``, at the time of use."""

# One request, from the connection to the last byte.
REQUEST_SECONDS = 30.0
MAX_REDIRECTS = 5
MAX_RETRY_AFTER_SECONDS = 3600.0
# A page, once decompressed.
MAX_PAGE_BYTES = 5_000_000
# One post with its author's profile, as HTML.
MAX_POST_CHARACTERS = 400_000
# Imitations included.
MAX_POSTS_A_PAGE = 5_000
# What the parser may be given or may build at one go. Its time grows with the square of the depth.
MAX_DEPTH = 200
MAX_ELEMENTS = 30_000
MAX_ATTRIBUTES = 200
# Listings opened to find a board's sub-forums during set-up.
MAX_SECTION_PAGES = 60
# For sections of which the index does not tell whether they have changed.
SEARCH_REQUESTS_AN_HOUR = 240
SEARCH_REQUESTS_AT_ONCE = 60
