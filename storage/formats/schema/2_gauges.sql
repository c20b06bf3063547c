-- Format 2: what was asked of each gauge, so that it can be replayed after an amendment.

-- The place in the story of each roll, each blow, and each command that moves a gauge.
CREATE TABLE moments (
    id INTEGER PRIMARY KEY,
    cause TEXT UNIQUE,
    command_id INTEGER REFERENCES commands,
    undone INTEGER NOT NULL
);
CREATE INDEX moments_by_command ON moments (command_id) WHERE command_id IS NOT NULL;

-- As things now stand: a correction rewrites its roll's steps, and the ledger keeps the record.
-- `value` and `maximum` are where the step leaves the gauge, or NULL until it is replayed.
CREATE TABLE gauge_steps (
    id INTEGER PRIMARY KEY,
    moment_id INTEGER NOT NULL REFERENCES moments,
    character_id INTEGER NOT NULL REFERENCES characters,
    gauge TEXT NOT NULL,
    place INTEGER NOT NULL,
    move TEXT NOT NULL,
    amount INTEGER NOT NULL,
    unless_empty INTEGER NOT NULL,
    value INTEGER,
    maximum INTEGER
);
CREATE INDEX gauge_steps_by_moment ON gauge_steps (moment_id);
CREATE INDEX gauge_steps_in_order ON gauge_steps (character_id, gauge, place);
CREATE INDEX gauge_steps_stale ON gauge_steps (character_id, gauge, place) WHERE value IS NULL;

-- Which version of its roll a correction or a void made, counted from 0.
ALTER TABLE commands ADD COLUMN roll_version INTEGER;
DROP TRIGGER commands_no_update;
UPDATE commands SET roll_version = (
    SELECT count(*) - 1 FROM roll_versions WHERE number = commands.roll_number AND id <= (
        SELECT max(id) FROM roll_versions
        WHERE number = commands.roll_number AND at = commands.at AND reason = commands.reason
            AND post_id IS commands.post_id
            AND event = CASE commands.kind WHEN 'void' THEN 'voided' ELSE 'corrected' END
    )
) WHERE kind IN ('correct', 'void');
CREATE TRIGGER commands_no_update BEFORE UPDATE ON commands
BEGIN SELECT RAISE(ABORT, 'commands: append-only'); END;
