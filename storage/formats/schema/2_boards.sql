-- Format 2: boards whose theme does not link to last posts, or does not show posts as typed.

ALTER TABLE progress ADD COLUMN searched_until REAL;
ALTER TABLE sections ADD COLUMN hint TEXT NOT NULL DEFAULT '';
ALTER TABLE inbox ADD COLUMN page_digest TEXT NOT NULL DEFAULT '';

CREATE TABLE looked_up_topics (
    id INTEGER PRIMARY KEY,
    stamp TEXT NOT NULL,
    replies INTEGER,
    section_id INTEGER,
    last_post_id INTEGER NOT NULL,
    last_address TEXT NOT NULL
);
