-- Format 2: a clock that does not jump, why the bot is not answering, and held and pasted replies.

CREATE TABLE clock_reading (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    wall REAL NOT NULL,
    uptime REAL,
    steady REAL NOT NULL,
    date_jumped_at REAL
);

ALTER TABLE progress ADD COLUMN trouble TEXT NOT NULL DEFAULT '[]';
ALTER TABLE progress ADD COLUMN outage_announced INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN webhook_due_at REAL;
ALTER TABLE progress ADD COLUMN awaited_since REAL;
ALTER TABLE progress ADD COLUMN looked_back_from INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN highest_on_index INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN fell_to INTEGER;
ALTER TABLE progress ADD COLUMN not_rewound_up_to INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN era INTEGER NOT NULL DEFAULT 0;
-- Format 1 took any start_after_post for a post that exists. If it does not, the GM is now told.
UPDATE progress SET highest_on_index = coalesce(first_start_post_id, 0);

ALTER TABLE inbox ADD COLUMN refusal_digest TEXT NOT NULL DEFAULT '';
ALTER TABLE alerts ADD COLUMN dismissed_with TEXT NOT NULL DEFAULT '';
ALTER TABLE board_references ADD COLUMN words TEXT NOT NULL DEFAULT '';

ALTER TABLE outbox ADD COLUMN hold TEXT;
UPDATE outbox SET hold = 'moderation' WHERE state = 'held' AND id IN (
    SELECT subject_id FROM alerts WHERE kind = 'reply_held' AND en LIKE '%awaits a moderator%'
);
UPDATE outbox SET hold = 'other' WHERE state = 'held' AND hold IS NULL;
CREATE INDEX outbox_held ON outbox (topic_id, id) WHERE state = 'held';

CREATE TABLE pastes (
    post_id INTEGER PRIMARY KEY,
    topic_id INTEGER NOT NULL,
    tags TEXT NOT NULL,
    tags_before INTEGER NOT NULL,
    pasted_at REAL NOT NULL,
    state TEXT NOT NULL,
    claimed INTEGER NOT NULL
);
INSERT INTO pastes SELECT id, topic_id, ran_tags, 0, changed_at, 'unseen', 0
    FROM inbox WHERE pasted AND ran_tags != '[]';
