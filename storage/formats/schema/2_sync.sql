-- Format 2: what the bot keeps up to date on the board, besides its replies.

CREATE TABLE sync_parts (
    part INTEGER PRIMARY KEY,
    stamp TEXT NOT NULL,
    due_at REAL,
    failures INTEGER NOT NULL,
    in_step_at REAL
);

CREATE TABLE sheet_posts (
    topic_id INTEGER NOT NULL,
    page INTEGER NOT NULL,
    post_id INTEGER,
    digest TEXT NOT NULL,
    at REAL NOT NULL,
    sendings INTEGER NOT NULL,
    PRIMARY KEY (topic_id, page)
);

CREATE TABLE tidied_refusals (reference TEXT PRIMARY KEY);

CREATE TABLE private_notes (
    post_id INTEGER PRIMARY KEY,
    topic_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX private_notes_pending ON private_notes (post_id) WHERE state = 'pending';

-- A place is 'profile' or 'rpg_sheet'.
CREATE TABLE listed_fields (
    place TEXT NOT NULL,
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (place, id)
);

CREATE TABLE written_members (
    place TEXT NOT NULL,
    account_id INTEGER NOT NULL,
    digest TEXT NOT NULL,
    at REAL NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (place, account_id)
);

CREATE TABLE field_writes (
    id INTEGER PRIMARY KEY,
    place TEXT NOT NULL,
    account_id INTEGER NOT NULL,
    character TEXT NOT NULL,
    verdict TEXT NOT NULL,
    at REAL NOT NULL,
    aimed_ids TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL
);
