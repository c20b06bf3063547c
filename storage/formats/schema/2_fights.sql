-- Format 2: a topic's fight is the replay of its steps, less those whose command is undone.
CREATE TABLE fight_steps (
    id INTEGER PRIMARY KEY,
    topic_id INTEGER NOT NULL,
    command_id INTEGER NOT NULL REFERENCES commands,
    action TEXT NOT NULL,
    character_id INTEGER REFERENCES characters,
    roll_number INTEGER,
    state TEXT NOT NULL,
    rounds INTEGER,
    modifier INTEGER NOT NULL,
    undone INTEGER NOT NULL
);
CREATE INDEX fight_steps_by_topic ON fight_steps (topic_id);
CREATE INDEX fight_steps_by_command ON fight_steps (command_id);
CREATE TRIGGER fight_steps_no_delete BEFORE DELETE ON fight_steps
BEGIN SELECT RAISE(ABORT, 'fight_steps: never deleted'); END;
