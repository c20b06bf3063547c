-- Format 2: the game is a rulebook, and a roll may throw any dice.
-- The migration has put the default rulebook in the table `first_rulebook`.

-- The last one is in force.
CREATE TABLE rulebooks (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    at TEXT,
    author TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX rulebooks_by_digest ON rulebooks (digest);
INSERT INTO rulebooks SELECT 1, digest, NULL, '', text FROM first_rulebook;
DROP TABLE first_rulebook;
CREATE TRIGGER rulebooks_no_update BEFORE UPDATE ON rulebooks
BEGIN SELECT RAISE(ABORT, 'rulebooks: append-only'); END;
CREATE TRIGGER rulebooks_no_delete BEFORE DELETE ON rulebooks
BEGIN SELECT RAISE(ABORT, 'rulebooks: append-only'); END;

-- `rolls` is made again without its CHECK on the die. A rename would take the foreign keys along.
-- The index keeps their checks from going through all the commands for each roll.
PRAGMA defer_foreign_keys = ON;
DROP TRIGGER roll_versions_summaries;
CREATE INDEX commands_by_roll ON commands (roll_number);
CREATE TABLE old_rolls AS SELECT * FROM rolls;
DROP TABLE rolls;
CREATE TABLE rolls (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    place INTEGER NOT NULL,
    die INTEGER NOT NULL,
    topic_id INTEGER,
    UNIQUE (key, place)
);
INSERT INTO rolls SELECT * FROM old_rolls ORDER BY number;
DROP TABLE old_rolls;
DROP INDEX commands_by_roll;
CREATE TRIGGER rolls_gapless BEFORE INSERT ON rolls
WHEN NEW.number IS NOT (SELECT coalesce(max(number), 0) + 1 FROM rolls)
BEGIN SELECT RAISE(ABORT, 'rolls: numbered without gaps'); END;
CREATE TRIGGER rolls_no_update BEFORE UPDATE ON rolls
BEGIN SELECT RAISE(ABORT, 'rolls: append-only'); END;
CREATE TRIGGER rolls_no_delete BEFORE DELETE ON rolls
BEGIN SELECT RAISE(ABORT, 'rolls: append-only'); END;

-- `skill`, `difficulty` and `outcome` are '' where a roll has none. `more_terms` is a JSON object
-- of the terms that have no column. A die in `faces` is [sides, group, number, throws, kept].
ALTER TABLE roll_versions ADD COLUMN rulebook TEXT NOT NULL DEFAULT '';
ALTER TABLE roll_versions ADD COLUMN check_key TEXT;
ALTER TABLE roll_versions ADD COLUMN more_terms TEXT NOT NULL DEFAULT '{}';
ALTER TABLE roll_versions ADD COLUMN faces TEXT NOT NULL DEFAULT '[]';
ALTER TABLE roll_versions ADD COLUMN dice_gave INTEGER NOT NULL DEFAULT 0;
ALTER TABLE roll_versions ADD COLUMN total INTEGER NOT NULL DEFAULT 0;
ALTER TABLE roll_versions ADD COLUMN threshold INTEGER;
ALTER TABLE roll_versions ADD COLUMN margin INTEGER;
ALTER TABLE roll_versions ADD COLUMN outcome_row INTEGER;
ALTER TABLE roll_versions ADD COLUMN effect_faces TEXT NOT NULL DEFAULT '[]';
ALTER TABLE roll_versions ADD COLUMN amount INTEGER;

DROP TRIGGER roll_versions_no_update;
UPDATE roll_versions SET
    rulebook = (SELECT digest FROM rulebooks),
    check_key = 'test',
    total = (SELECT die FROM rolls WHERE rolls.number = roll_versions.number),
    threshold = rank + bonus + penalty + modifier + CASE difficulty
        WHEN 'very_easy' THEN 5 WHEN 'easy' THEN 2 WHEN 'hard' THEN -2 WHEN 'very_hard' THEN -5
        ELSE 0 END,
    outcome_row = CASE outcome
        WHEN 'critical_success' THEN 0 WHEN 'critical_failure' THEN 1 WHEN 'success' THEN 2
        ELSE 3 END,
    amount = CASE WHEN target_id IS NOT NULL AND outcome IN ('success', 'critical_success') THEN
        CASE skill WHEN 'first_aid' THEN 2 * rank ELSE damage END END;
UPDATE roll_versions SET
    dice_gave = total, margin = threshold - total, faces = '[[20,0,0,[' || total || '],true]]';
CREATE TRIGGER roll_versions_no_update BEFORE UPDATE ON roll_versions
BEGIN SELECT RAISE(ABORT, 'roll_versions: append-only'); END;

-- A roll with no skill is filed under its check.
CREATE TRIGGER roll_versions_summaries AFTER INSERT ON roll_versions
BEGIN
    INSERT OR REPLACE INTO roll_index
    SELECT number, topic_id, NEW.character_id,
        coalesce(nullif(NEW.skill, ''), 'check:' || NEW.check_key, ''), NEW.outcome, NEW.hidden
    FROM rolls WHERE number = NEW.number;
END;

-- A face is counted once, when it is first shown.
CREATE TABLE face_counts (
    sides INTEGER NOT NULL,
    face INTEGER NOT NULL,
    rolled INTEGER NOT NULL,
    PRIMARY KEY (sides, face)
) WITHOUT ROWID;
INSERT INTO face_counts SELECT 20, face, rolled FROM die_faces;
DROP TABLE die_faces;
