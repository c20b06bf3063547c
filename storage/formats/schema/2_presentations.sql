-- Format 2: each topic's first post as it was last read, which `valider` makes a sheet from.

CREATE TABLE presentations (
    topic_id INTEGER PRIMARY KEY,
    author TEXT NOT NULL,
    author_id INTEGER,
    text TEXT NOT NULL,
    page_digest TEXT NOT NULL,
    edited_by_post INTEGER NOT NULL
);
