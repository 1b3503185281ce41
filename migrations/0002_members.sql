-- SQLite adds a foreign key only by rebuilding the table, and the drop must not cascade.
PRAGMA foreign_keys = OFF;
BEGIN;

-- Deleting a member's row deletes all that is theirs. Member 0 stands for the whole class.
CREATE TABLE members (id INTEGER PRIMARY KEY);
INSERT INTO members (id)
SELECT 0
UNION SELECT owner FROM uploads
UNION SELECT owner FROM revisions
UNION SELECT author FROM revisions WHERE author IS NOT NULL
UNION SELECT member FROM seats
UNION SELECT member FROM drafts
UNION SELECT member FROM progress
UNION SELECT owner FROM questions
UNION SELECT member FROM votes
UNION SELECT member FROM entries;

-- Ids are never used again, since buttons and caches name them.
CREATE TEMP TABLE last_ids AS SELECT name, seq FROM sqlite_sequence;

CREATE TABLE new_channels (
    id            INTEGER PRIMARY KEY,
    guild         INTEGER,
    parent        INTEGER,  -- a thread's channel
    application   INTEGER NOT NULL,  -- the bot account that was used here
    mode          TEXT,  -- NULL until it is set: a thread then follows its channel
    role          INTEGER,  -- the same; 0 is no role
    member        INTEGER REFERENCES members ON DELETE CASCADE,  -- whose DM this is
    missing_since REAL  -- when the bot lost sight of it, in Unix time
);
INSERT INTO new_channels (id, guild, parent, application, mode, role, member)
SELECT id, guild, parent, application, nullif(mode, 'open'), role, iif(guild IS NULL, (
    SELECT max(who) FROM (
        SELECT channel, owner AS who FROM revisions
        UNION SELECT channel, member FROM seats
        UNION SELECT channel, member FROM drafts
        UNION SELECT channel, member FROM progress
        UNION SELECT channel, owner FROM questions)
    WHERE channel = channels.id), NULL)
FROM channels;
DELETE FROM new_channels WHERE guild IS NULL AND member IS NULL;  -- all that /forget had left
DROP TABLE channels;
ALTER TABLE new_channels RENAME TO channels;

CREATE TABLE new_uploads (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    owner   INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    digest  BLOB NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (owner, digest)
);
INSERT INTO new_uploads (id, owner, digest, content) SELECT id, owner, digest, content FROM uploads;
DROP TABLE uploads;
ALTER TABLE new_uploads RENAME TO uploads;

CREATE TABLE new_revisions (
    channel     INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    owner       INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    number      INTEGER NOT NULL,
    depth       INTEGER NOT NULL,  -- its place in the undo stack
    base        INTEGER NOT NULL,  -- the class revision that a copy was made from
    staff_undo  INTEGER NOT NULL,
    author      INTEGER REFERENCES members ON DELETE SET NULL,
    author_name TEXT,
    action      TEXT NOT NULL,
    upload      INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot    TEXT NOT NULL,
    PRIMARY KEY (channel, owner, kind, number)
);
INSERT INTO new_revisions (channel, owner, kind, number, depth, base, staff_undo, author,
    author_name, action, upload, snapshot)
SELECT channel, owner, kind, number, depth, base, staff_undo, author,
    author_name, action, upload, snapshot FROM revisions;
DROP TABLE revisions;
ALTER TABLE new_revisions RENAME TO revisions;
CREATE INDEX revisions_by_owner ON revisions (owner);
CREATE INDEX revisions_by_author ON revisions (author);
CREATE INDEX revisions_by_upload ON revisions (upload) WHERE upload IS NOT NULL;
-- This keeps the commonest write, a change to a model, to one statement.
CREATE TRIGGER authors_are_members BEFORE INSERT ON revisions WHEN new.author IS NOT NULL
BEGIN
    INSERT OR IGNORE INTO members (id) VALUES (new.author);
END;
CREATE TRIGGER names_go_with_authors AFTER UPDATE OF author ON revisions WHEN new.author IS NULL
BEGIN
    UPDATE revisions SET author_name = NULL WHERE rowid = new.rowid;
END;

CREATE TABLE new_seats (
    channel    INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member     INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    sandbox    INTEGER NOT NULL DEFAULT 0,
    lesson     TEXT,
    step       INTEGER NOT NULL DEFAULT 0,  -- the lesson's step that is open now
    warn_until REAL,  -- until then, a change to the class model may be a late guess
    PRIMARY KEY (channel, member)
);
INSERT INTO new_seats (channel, member, sandbox, lesson, step)
SELECT channel, member, sandbox, lesson, coalesce(step, 0)
FROM seats LEFT JOIN progress USING (channel, member, lesson);
DROP TABLE seats;
ALTER TABLE new_seats RENAME TO seats;

-- Sandboxes that stay on after /forget. The digest is of the channel's and the member's ids.
CREATE TABLE nameless_sandboxes (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    digest  BLOB NOT NULL,
    PRIMARY KEY (channel, digest)
);

CREATE TABLE new_drafts (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    upload  INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    options TEXT NOT NULL,
    PRIMARY KEY (channel, member)
);
INSERT INTO new_drafts (channel, member, upload, options)
SELECT channel, member, upload, options FROM drafts;
DROP TABLE drafts;
ALTER TABLE new_drafts RENAME TO drafts;

CREATE TABLE new_progress (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,  -- the highest is the latest
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    lesson  TEXT NOT NULL,
    step    INTEGER NOT NULL,  -- the furthest that was reached
    done    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (channel, member, lesson)
);
-- In format 1, a lesson was done at its last step.
INSERT INTO new_progress (id, channel, member, lesson, step, done)
SELECT id, channel, member, lesson, step, coalesce(step >= CASE lesson
    WHEN 'tour' THEN 14 WHEN 'why-sigmoid' THEN 5 WHEN 'log-odds' THEN 6 WHEN 'descent' THEN 8
    WHEN 'thresholds' THEN 5 WHEN 'overfitting' THEN 6 WHEN 'odds-ratios' THEN 6 END, 0)
FROM progress;
DROP TABLE progress;
ALTER TABLE new_progress RENAME TO progress;

CREATE TABLE new_questions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    channel  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    owner    INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    question TEXT NOT NULL,
    round    INTEGER NOT NULL DEFAULT 1,
    revealed INTEGER NOT NULL DEFAULT 0,
    posted   INTEGER NOT NULL DEFAULT 1,  -- 0 while staff preview it
    upload   INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot TEXT NOT NULL
);
INSERT INTO new_questions (id, channel, owner, question, round, revealed, upload, snapshot)
SELECT id, channel, owner, question, round, revealed, upload, snapshot FROM questions;
DROP TABLE questions;
ALTER TABLE new_questions RENAME TO questions;
CREATE INDEX questions_by_owner ON questions (channel, owner);

CREATE TABLE new_votes (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    round    INTEGER NOT NULL,
    member   INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    choice   INTEGER NOT NULL,
    PRIMARY KEY (question, round, member)
);
INSERT INTO new_votes (question, round, member, choice)
SELECT question, round, member, choice FROM votes;
DROP TABLE votes;
ALTER TABLE new_votes RENAME TO votes;

CREATE TABLE new_entries (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    member    INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    loss      REAL NOT NULL,
    weights   TEXT NOT NULL,
    PRIMARY KEY (challenge, member)
);
INSERT INTO new_entries (challenge, member, loss, weights)
SELECT challenge, member, loss, weights FROM entries;
DROP TABLE entries;
ALTER TABLE new_entries RENAME TO entries;

-- A running challenge goes only with its table. Its students are then not let loose on the class.
CREATE TRIGGER lecture_follows_a_lost_challenge AFTER DELETE ON challenges WHEN old.open
BEGIN
    UPDATE channels SET mode = 'lecture' WHERE id = old.channel;
END;

-- A row here says that erased data may linger in the file's free space, until it is rewritten.
CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT);
INSERT INTO erasures (id) SELECT 1 WHERE EXISTS (SELECT 1 FROM channels);

DELETE FROM sqlite_sequence WHERE name IN (SELECT name FROM last_ids);
INSERT INTO sqlite_sequence (name, seq) SELECT name, seq FROM last_ids;
DROP TABLE last_ids;

PRAGMA user_version = 2;
COMMIT;
PRAGMA foreign_keys = ON;
