-- Format 2: whom each topic's tags have named, and how a post read when its tags ran.

CREATE TABLE mentions (
    id INTEGER PRIMARY KEY,
    topic_id INTEGER NOT NULL,
    character_id INTEGER NOT NULL REFERENCES characters,
    UNIQUE (topic_id, character_id)
);

INSERT OR IGNORE INTO mentions (topic_id, character_id)
SELECT named.topic_id, named.character_id FROM (
    SELECT topic_id, character_id, post_id FROM roll_versions
    UNION ALL SELECT topic_id, target_id, post_id FROM roll_versions
    UNION ALL SELECT topic_id, character_id, post_id
        FROM ledger JOIN commands ON commands.id = ledger.command_id
) AS named JOIN characters ON characters.id = named.character_id
WHERE named.topic_id > 0 AND named.post_id IS NOT NULL AND characters.topic_id IS NULL
ORDER BY named.post_id, named.character_id;

ALTER TABLE inbox ADD COLUMN ran_text TEXT NOT NULL DEFAULT '';
ALTER TABLE inbox ADD COLUMN ran_before_upgrade INTEGER NOT NULL DEFAULT 0;
UPDATE inbox SET ran_before_upgrade = 1 WHERE ran_tags != '[]';
-- In any other state, its text may hold tags that are still to run.
UPDATE inbox SET ran_text = text WHERE ran_tags != '[]' AND state = 'settled';
