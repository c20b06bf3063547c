-- Format 1: what has been read on the board, and what is owed to it.
-- Times are seconds since 1970, UTC. Lists are JSON.

CREATE TABLE progress (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    board_url TEXT,
    first_start_post_id INTEGER,
    ceiling INTEGER NOT NULL,
    newest_listed INTEGER NOT NULL,
    swept_at REAL,
    active_at REAL,
    succeeded_at REAL,
    failures INTEGER NOT NULL,
    paused_until REAL
);

CREATE TABLE sections (
    root_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    stamp TEXT,
    ancestor_ids TEXT NOT NULL,
    horizon INTEGER NOT NULL,
    walked_at REAL,
    PRIMARY KEY (root_id, id)
);

CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    cursor INTEGER NOT NULL,
    floor INTEGER NOT NULL,
    last_post_id INTEGER NOT NULL,
    last_address TEXT,
    replies INTEGER,
    replies_read INTEGER,
    unread INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    retry_at REAL
);
CREATE INDEX topics_unread ON topics (id) WHERE unread;

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    topic_id INTEGER NOT NULL,
    address TEXT,
    author TEXT NOT NULL,
    author_id INTEGER,
    text TEXT NOT NULL,
    state TEXT NOT NULL,
    changed_at REAL NOT NULL,
    reread_at REAL,
    ran_tags TEXT NOT NULL,
    refused_tags TEXT NOT NULL,
    dice_used INTEGER NOT NULL,
    approved INTEGER NOT NULL,
    pasted INTEGER NOT NULL,
    breaks_quotes INTEGER NOT NULL,
    deleted INTEGER NOT NULL
);
CREATE INDEX inbox_by_topic ON inbox (topic_id, id);
CREATE INDEX inbox_due ON inbox (id) WHERE state = 'due';
CREATE INDEX inbox_rereads ON inbox (reread_at) WHERE reread_at IS NOT NULL;
CREATE INDEX inbox_by_change ON inbox (changed_at);
CREATE INDEX inbox_quote_breakers ON inbox (topic_id) WHERE breaks_quotes;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    reference TEXT NOT NULL UNIQUE,
    topic_id INTEGER NOT NULL,
    post_id INTEGER NOT NULL,
    bbcode TEXT NOT NULL,
    bbcode_by_hand TEXT NOT NULL,
    state TEXT NOT NULL,
    queued_at REAL NOT NULL,
    due_at REAL NOT NULL,
    refusals INTEGER NOT NULL,
    unknown_fates INTEGER NOT NULL
);
CREATE INDEX outbox_open ON outbox (id) WHERE state IN ('pending', 'unsure');
CREATE INDEX outbox_by_post ON outbox (post_id);
CREATE INDEX outbox_by_time ON outbox (queued_at);

-- The references found in the bot's own posts, in the board's order.
CREATE TABLE board_references (
    id INTEGER PRIMARY KEY,
    reference TEXT NOT NULL UNIQUE,
    post_id INTEGER NOT NULL
);
CREATE INDEX board_references_by_post ON board_references (post_id);

CREATE TABLE alerts (
    kind TEXT NOT NULL,
    subject_id INTEGER NOT NULL,
    fr TEXT NOT NULL,
    en TEXT NOT NULL,
    raised_at REAL NOT NULL,
    topic_id INTEGER,
    post_id INTEGER,
    tags_before TEXT NOT NULL,
    tags TEXT NOT NULL,
    announced INTEGER NOT NULL,
    dismissed INTEGER NOT NULL,
    PRIMARY KEY (kind, subject_id)
);
CREATE INDEX alerts_open ON alerts (raised_at) WHERE NOT dismissed;
