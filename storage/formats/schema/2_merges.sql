-- Format 2: a post from before the first start, into which a later one may be merged.

ALTER TABLE inbox ADD COLUMN old_text TEXT NOT NULL DEFAULT '';
