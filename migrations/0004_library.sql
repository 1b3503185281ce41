BEGIN;

-- A server that has a course. Deleting its row deletes its lessons and data sets.
CREATE TABLE servers (
    id            INTEGER PRIMARY KEY,
    application   INTEGER NOT NULL,  -- the bot account that was used here
    missing_since REAL  -- when the bot lost sight of it, in Unix time
);

CREATE TABLE course_lessons (
    guild  INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name   TEXT NOT NULL COLLATE NOCASE,
    author INTEGER REFERENCES members ON DELETE SET NULL,
    title  TEXT NOT NULL,
    about  TEXT NOT NULL,
    uses   TEXT NOT NULL,  -- the names of its data sets, as JSON
    plays  INTEGER DEFAULT 1,  -- whether it passes the check: NULL once they change, until replayed
    source BLOB NOT NULL,  -- the file, as it was sent
    PRIMARY KEY (guild, name)
);

-- One version of a data set. Its table's owner is member 0, so no member's erasure or quota
-- reaches it. An earlier version stays only for the assignments that were set with it.
CREATE TABLE course_data (
    upload     INTEGER PRIMARY KEY REFERENCES uploads ON DELETE CASCADE,
    guild      INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name       TEXT NOT NULL COLLATE NOCASE,
    author     INTEGER REFERENCES members ON DELETE SET NULL,
    columns    TEXT NOT NULL,  -- their names, as JSON
    snapshot   TEXT NOT NULL,  -- the model that loading it gives
    is_current INTEGER NOT NULL DEFAULT 1
);
CREATE UNIQUE INDEX course_data_by_name ON course_data (guild, name) WHERE is_current;

-- Homework, with the version of the lesson that it was set with. A thread uses its channel's.
CREATE TABLE assignments (
    id       INTEGER PRIMARY KEY,
    channel  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    lesson   TEXT NOT NULL,
    title    TEXT NOT NULL,
    about    TEXT NOT NULL,
    assigned REAL NOT NULL,  -- in Unix time, as `due` is
    due      REAL,
    outline  TEXT NOT NULL,  -- what its report needs to know of the steps, as JSON
    source   BLOB,  -- NULL once it is closed
    UNIQUE (channel, lesson)
);

CREATE TABLE assignment_data (
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    upload     INTEGER NOT NULL REFERENCES course_data ON DELETE CASCADE,
    PRIMARY KEY (assignment, upload)
);

-- A data file that staff have sent, until they share it. It is apart from their own drafts.
CREATE TABLE course_drafts (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    draft   TEXT NOT NULL,
    touched TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    content BLOB NOT NULL,  -- the file, as it was sent
    packed  BLOB  -- its table, once it could be read
);

PRAGMA user_version = 4;
COMMIT;
