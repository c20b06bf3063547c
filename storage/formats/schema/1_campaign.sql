-- Format 1: the campaign.

-- Sheets, and the NPCs of one topic (those with a topic_id). A row is the sum of its ledger.
CREATE TABLE characters (
    id INTEGER PRIMARY KEY,
    topic_id INTEGER,
    batch TEXT NOT NULL,
    declared_max_hp INTEGER,
    name TEXT NOT NULL DEFAULT '',
    sort_key TEXT NOT NULL DEFAULT '',
    aliases TEXT NOT NULL DEFAULT '[]',
    kind TEXT NOT NULL DEFAULT 'pc',
    owner_id INTEGER,
    faction TEXT NOT NULL DEFAULT '',
    grade TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '',
    archived INTEGER NOT NULL DEFAULT 1,
    stats TEXT NOT NULL DEFAULT '{}',
    version INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX characters_in_order ON characters (topic_id, archived, sort_key);

-- Every folded name that a tag may use. The scope is a topic, or -1 for the whole campaign.
CREATE TABLE names (
    scope INTEGER NOT NULL,
    key TEXT NOT NULL,
    usage TEXT NOT NULL,
    character_id INTEGER NOT NULL REFERENCES characters,
    spelling TEXT NOT NULL,
    PRIMARY KEY (scope, key, usage, character_id)
) WITHOUT ROWID;
CREATE INDEX names_by_character ON names (character_id);

CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    source TEXT NOT NULL,
    post_id INTEGER,
    topic_id INTEGER,
    kind TEXT NOT NULL,
    reason TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES commands,
    roll_number INTEGER REFERENCES rolls
);
CREATE INDEX commands_without_post ON commands (at) WHERE source != 'post';
CREATE TRIGGER commands_gapless BEFORE INSERT ON commands
WHEN NEW.id IS NOT (SELECT coalesce(max(id), 0) + 1 FROM commands)
BEGIN SELECT RAISE(ABORT, 'commands: numbered without gaps'); END;
CREATE TRIGGER commands_no_update BEFORE UPDATE ON commands
BEGIN SELECT RAISE(ABORT, 'commands: append-only'); END;
CREATE TRIGGER commands_no_delete BEFORE DELETE ON commands
BEGIN SELECT RAISE(ABORT, 'commands: append-only'); END;

CREATE TABLE loans (
    id INTEGER PRIMARY KEY,
    character_id INTEGER NOT NULL REFERENCES characters,
    command_id INTEGER NOT NULL REFERENCES commands,
    principal INTEGER NOT NULL,
    rate_percent INTEGER NOT NULL,
    owed INTEGER NOT NULL CHECK (owed >= 0),
    due_at TEXT NOT NULL
);
CREATE INDEX loans_by_character ON loans (character_id);
CREATE INDEX loans_open ON loans (due_at) WHERE owed > 0;

-- A number changes by `applied`; anything else goes from `old` to `new`, both JSON.
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY,
    command_id INTEGER NOT NULL REFERENCES commands,
    character_id INTEGER NOT NULL REFERENCES characters,
    field TEXT NOT NULL,
    asked INTEGER NOT NULL,
    applied INTEGER NOT NULL,
    old TEXT,
    new TEXT,
    loan_id INTEGER REFERENCES loans,
    cause TEXT,
    reverses INTEGER REFERENCES ledger,
    takes_back INTEGER NOT NULL
);
CREATE INDEX ledger_by_command ON ledger (command_id);
CREATE INDEX ledger_by_character ON ledger (character_id, command_id);
CREATE INDEX ledger_by_cause ON ledger (cause) WHERE cause IS NOT NULL;
CREATE UNIQUE INDEX ledger_reversed_once ON ledger (reverses) WHERE reverses IS NOT NULL;
CREATE TRIGGER ledger_gapless BEFORE INSERT ON ledger
WHEN NEW.id IS NOT (SELECT coalesce(max(id), 0) + 1 FROM ledger)
BEGIN SELECT RAISE(ABORT, 'ledger: numbered without gaps'); END;
CREATE TRIGGER ledger_no_update BEFORE UPDATE ON ledger
BEGIN SELECT RAISE(ABORT, 'ledger: append-only'); END;
CREATE TRIGGER ledger_no_delete BEFORE DELETE ON ledger
BEGIN SELECT RAISE(ABORT, 'ledger: append-only'); END;

-- The die, which nothing changes.
CREATE TABLE rolls (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    place INTEGER NOT NULL,
    die INTEGER NOT NULL CHECK (die BETWEEN 1 AND 20),
    topic_id INTEGER,
    UNIQUE (key, place)
);
CREATE TRIGGER rolls_gapless BEFORE INSERT ON rolls
WHEN NEW.number IS NOT (SELECT coalesce(max(number), 0) + 1 FROM rolls)
BEGIN SELECT RAISE(ABORT, 'rolls: numbered without gaps'); END;
CREATE TRIGGER rolls_no_update BEFORE UPDATE ON rolls
BEGIN SELECT RAISE(ABORT, 'rolls: append-only'); END;
CREATE TRIGGER rolls_no_delete BEFORE DELETE ON rolls
BEGIN SELECT RAISE(ABORT, 'rolls: append-only'); END;

-- All the rest of a roll: as rolled, then again at each correction, void or reveal.
CREATE TABLE roll_versions (
    id INTEGER PRIMARY KEY,
    number INTEGER NOT NULL REFERENCES rolls,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    source TEXT NOT NULL,
    post_id INTEGER,
    topic_id INTEGER,
    event TEXT NOT NULL,
    reason TEXT NOT NULL,
    outcome TEXT NOT NULL,
    void INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    character_id INTEGER REFERENCES characters,
    character TEXT NOT NULL,
    skill TEXT NOT NULL,
    rank INTEGER NOT NULL,
    rank_given INTEGER NOT NULL,
    difficulty TEXT NOT NULL,
    bonus INTEGER NOT NULL,
    penalty INTEGER NOT NULL,
    modifier INTEGER NOT NULL,
    target_id INTEGER REFERENCES characters,
    target TEXT NOT NULL,
    target_ac INTEGER NOT NULL,
    damage INTEGER,
    raw INTEGER NOT NULL,
    note TEXT NOT NULL,
    secret INTEGER NOT NULL
);
CREATE INDEX roll_versions_by_roll ON roll_versions (number);
CREATE INDEX roll_versions_without_post ON roll_versions (at) WHERE source != 'post';
CREATE TRIGGER roll_versions_gapless BEFORE INSERT ON roll_versions
WHEN NEW.id IS NOT (SELECT coalesce(max(id), 0) + 1 FROM roll_versions)
BEGIN SELECT RAISE(ABORT, 'roll_versions: numbered without gaps'); END;
CREATE TRIGGER roll_versions_no_update BEFORE UPDATE ON roll_versions
BEGIN SELECT RAISE(ABORT, 'roll_versions: append-only'); END;
CREATE TRIGGER roll_versions_no_delete BEFORE DELETE ON roll_versions
BEGIN SELECT RAISE(ABORT, 'roll_versions: append-only'); END;

-- What the log is filtered by, from each roll's latest version.
CREATE TABLE roll_index (
    number INTEGER PRIMARY KEY,
    topic_id INTEGER,
    character_id INTEGER,
    skill TEXT NOT NULL,
    outcome TEXT NOT NULL,
    hidden INTEGER NOT NULL
);
CREATE INDEX roll_index_topic ON roll_index (topic_id);
CREATE INDEX roll_index_character ON roll_index (character_id);
CREATE INDEX roll_index_skill ON roll_index (skill);
CREATE INDEX roll_index_outcome ON roll_index (outcome);
CREATE INDEX roll_index_topic_character ON roll_index (topic_id, character_id);
CREATE INDEX roll_index_topic_skill ON roll_index (topic_id, skill);
CREATE INDEX roll_index_topic_outcome ON roll_index (topic_id, outcome);
CREATE INDEX roll_index_character_skill ON roll_index (character_id, skill);
CREATE INDEX roll_index_character_outcome ON roll_index (character_id, outcome);
CREATE INDEX roll_index_skill_outcome ON roll_index (skill, outcome);

-- A die is counted once, when it is first shown.
CREATE TABLE die_faces (face INTEGER PRIMARY KEY, rolled INTEGER NOT NULL);

CREATE TRIGGER roll_versions_summaries AFTER INSERT ON roll_versions
BEGIN
    INSERT INTO die_faces
    SELECT die, 1 FROM rolls
    WHERE number = NEW.number AND NOT NEW.hidden
        AND coalesce((SELECT hidden FROM roll_index WHERE number = NEW.number), 1)
    ON CONFLICT (face) DO UPDATE SET rolled = rolled + 1;
    INSERT OR REPLACE INTO roll_index
    SELECT number, topic_id, NEW.character_id, NEW.skill, NEW.outcome, NEW.hidden
    FROM rolls WHERE number = NEW.number;
END;

-- Raw damage dealt without a roll, kept so that it can follow a corrected Resistance roll.
CREATE TABLE blows (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    after_roll INTEGER NOT NULL,
    target_id INTEGER NOT NULL REFERENCES characters,
    target_ac INTEGER NOT NULL,
    damage INTEGER NOT NULL
);
CREATE INDEX blows_by_key ON blows (key);
