-- Format 2: who bears a name, in whichever topic.

CREATE INDEX names_by_key ON names (key);
