-- Format 1: the admin page.

-- Forms that have been applied, with the answer to give if one is sent again.
CREATE TABLE submissions (
    key TEXT PRIMARY KEY,
    message TEXT NOT NULL,
    destination TEXT NOT NULL,
    tone TEXT NOT NULL,
    applied_at REAL NOT NULL
);
CREATE INDEX submissions_by_time ON submissions (applied_at);

-- What the board calls the ids of the configuration, so that showing them costs no request.
CREATE TABLE account_names (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

CREATE TABLE section_names (
    position INTEGER PRIMARY KEY,
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    depth INTEGER NOT NULL
);
