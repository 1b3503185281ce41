BEGIN;

-- A member's way through a lesson. Only homework is recorded for staff, and only it has names.
CREATE TABLE attempts (
    id        INTEGER PRIMARY KEY,
    channel   INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member    INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson    TEXT NOT NULL,
    recorded  INTEGER NOT NULL DEFAULT 0,
    turn      INTEGER NOT NULL DEFAULT 0,  -- in which the variants are dealt
    step      INTEGER NOT NULL DEFAULT 0,  -- the furthest that was reached
    tasks     INTEGER NOT NULL DEFAULT 0,
    first_try INTEGER NOT NULL DEFAULT 0,
    solved    INTEGER NOT NULL DEFAULT 0,
    done      INTEGER NOT NULL DEFAULT 0,
    started   REAL,  -- in Unix time, like the next two
    finished  REAL,
    touched   REAL NOT NULL,
    username  TEXT,
    name      TEXT,
    UNIQUE (channel, lesson, recorded, member)
);
CREATE INDEX attempts_by_member ON attempts (member);

-- The id of a row of progress told only which lesson was the latest.
INSERT INTO attempts (id, channel, member, lesson, turn, step, done, touched)
SELECT id, channel, member, lesson, id, step, done, id FROM progress;
DROP TABLE progress;

-- A step goes by its title, so that marks survive an edit that adds or moves steps.
CREATE TABLE answers (
    attempt   INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
    step      TEXT NOT NULL,
    tries     INTEGER NOT NULL DEFAULT 1,
    first_try INTEGER NOT NULL DEFAULT 0,
    solved    INTEGER NOT NULL DEFAULT 0,
    revealed  INTEGER NOT NULL DEFAULT 0,  -- the student gave up, and was shown the answer
    mistake   TEXT,  -- the first wrong answer
    written   TEXT,
    PRIMARY KEY (attempt, step)
);

ALTER TABLE seats ADD COLUMN task TEXT;  -- the lesson's open question, and what it allows

PRAGMA user_version = 5;
COMMIT;
