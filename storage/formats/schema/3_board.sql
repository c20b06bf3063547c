-- After a restore, a roll takes the number that the board shows for it, and may leave a gap.
DROP TRIGGER rolls_gapless;

ALTER TABLE progress ADD COLUMN is_restored INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN has_lost_decisions INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN search_board_from INTEGER;
ALTER TABLE progress ADD COLUMN highest_shown_roll INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN highest_possible_roll INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN reread_until REAL;
ALTER TABLE progress ADD COLUMN spared_at REAL;
ALTER TABLE progress ADD COLUMN wrote_at REAL;
ALTER TABLE progress ADD COLUMN flood_seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN flood_met_at REAL;
ALTER TABLE progress ADD COLUMN refused_logins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN login_refused_at REAL;

ALTER TABLE topics ADD COLUMN section_id INTEGER;
ALTER TABLE topics ADD COLUMN is_elsewhere INTEGER NOT NULL DEFAULT 0;
CREATE INDEX topics_by_section ON topics (section_id, last_post_id);

ALTER TABLE inbox ADD COLUMN hours_unseen REAL NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD COLUMN read_before_upgrade INTEGER NOT NULL DEFAULT 0;
UPDATE inbox SET read_before_upgrade = 1;
-- A bracket that was prose when its post was settled stays prose.
UPDATE inbox SET ran_text = text WHERE state = 'settled' AND ran_text = '';
DELETE FROM alerts WHERE kind = 'left_aside';
-- Refused posts are now watched for longer.
UPDATE inbox SET reread_at = changed_at
WHERE state = 'refused' AND reread_at IS NULL AND NOT deleted AND NOT pasted;

ALTER TABLE outbox ADD COLUMN tells_of_command INTEGER;
CREATE INDEX forgotten_references ON board_references (post_id) WHERE words != '';

ALTER TABLE sheet_posts ADD COLUMN title TEXT NOT NULL DEFAULT '';

CREATE TABLE kept_settings (text TEXT NOT NULL);

CREATE TABLE old_field_values (
    place TEXT NOT NULL,
    account_id INTEGER NOT NULL,
    field_id INTEGER NOT NULL,
    character TEXT NOT NULL,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    may_be_replaced INTEGER NOT NULL,
    PRIMARY KEY (place, account_id, field_id)
);
ALTER TABLE outbox ADD COLUMN sent_after_post INTEGER NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD COLUMN is_edited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN is_edited INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN announced INTEGER NOT NULL DEFAULT 0;
ALTER TABLE progress ADD COLUMN gms_told_at REAL;
ALTER TABLE progress ADD COLUMN board_name TEXT NOT NULL DEFAULT '';

CREATE TABLE private_messages (
    key TEXT PRIMARY KEY,
    post_id INTEGER NOT NULL,
    topic_id INTEGER NOT NULL,
    account_id INTEGER NOT NULL,
    text TEXT NOT NULL,
    state TEXT NOT NULL,
    subject TEXT NOT NULL
);
CREATE INDEX private_messages_pending ON private_messages (post_id) WHERE state = 'pending';
INSERT INTO private_messages
SELECT 'word ' || post_id, post_id, topic_id, account_id, text, state, '' FROM private_notes;
DROP TABLE private_notes;
