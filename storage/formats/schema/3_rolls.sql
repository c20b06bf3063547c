-- Format 3: topics apart, undoing by tag, and portraits.

ALTER TABLE blows ADD COLUMN apart INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN portrait_url TEXT NOT NULL DEFAULT '';
ALTER TABLE presentations ADD COLUMN picture TEXT NOT NULL DEFAULT '';

CREATE INDEX fight_steps_by_action ON fight_steps (topic_id, action) WHERE NOT undone;
CREATE INDEX fight_steps_joined ON fight_steps (character_id) WHERE action = 'join';
CREATE INDEX ledger_of_armour ON ledger (character_id) WHERE field = 'ac' OR field GLOB 'item:*';
CREATE INDEX commands_by_topic ON commands (topic_id) WHERE topic_id IS NOT NULL;

-- Each tag or import that changed something, with the commands and the rolls that it made.
CREATE TABLE deeds (
    id INTEGER PRIMARY KEY,
    topic_id INTEGER,
    keyword TEXT NOT NULL,
    after_command INTEGER NOT NULL,
    last_command INTEGER NOT NULL,
    after_roll INTEGER NOT NULL,
    last_roll INTEGER NOT NULL
);
CREATE INDEX deeds_by_topic ON deeds (topic_id);
INSERT INTO deeds SELECT NULL, topic_id, 'roll', 0, 0, number - 1, number
FROM rolls WHERE topic_id IS NOT NULL ORDER BY number;
INSERT INTO deeds SELECT NULL, topic_id, kind, id - 1, id, 0, 0
FROM commands WHERE source IN ('post', 'pasted') AND roll_number IS NULL ORDER BY id;

-- The topics that have been told of [sujet à part].
CREATE TABLE hinted_topics (topic_id INTEGER PRIMARY KEY);
