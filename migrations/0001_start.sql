BEGIN;

-- A channel, thread or DM. Deleting its row deletes everything that was stored there.
CREATE TABLE channels (
    id          INTEGER PRIMARY KEY,
    guild       INTEGER,
    parent      INTEGER,  -- a thread's channel
    application INTEGER NOT NULL,  -- the bot account that was used here
    mode        TEXT NOT NULL DEFAULT 'open',
    role        INTEGER
);

-- A packed table. Ids are never used again, since buttons and caches name them.
CREATE TABLE uploads (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    owner   INTEGER NOT NULL,
    digest  BLOB NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (owner, digest)
);

-- A model after one change. (channel, owner, kind) is its room; the class's owner is 0.
CREATE TABLE revisions (
    channel     INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    owner       INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    number      INTEGER NOT NULL,
    depth       INTEGER NOT NULL,  -- its place in the undo stack
    base        INTEGER NOT NULL,  -- the class revision that a copy was made from
    staff_undo  INTEGER NOT NULL,
    author      INTEGER,
    author_name TEXT,
    action      TEXT NOT NULL,
    upload      INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot    TEXT NOT NULL,
    PRIMARY KEY (channel, owner, kind, number)
);
CREATE INDEX revisions_by_author ON revisions (author);
CREATE INDEX revisions_by_upload ON revisions (upload) WHERE upload IS NOT NULL;

-- Where a member's commands go in a channel.
CREATE TABLE seats (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    sandbox INTEGER NOT NULL DEFAULT 0,
    lesson  TEXT,
    PRIMARY KEY (channel, member)
);

-- An upload that is stored, but not yet a model: its target may still have to be chosen.
CREATE TABLE drafts (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    upload  INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    options TEXT NOT NULL,
    PRIMARY KEY (channel, member)
);

CREATE TABLE progress (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,  -- the highest is the latest
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    lesson  TEXT NOT NULL,
    step    INTEGER NOT NULL,
    UNIQUE (channel, member, lesson)
);

-- A class question (owner 0) or a member's practice question, with the model that it is about.
CREATE TABLE questions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    channel  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    owner    INTEGER NOT NULL,
    question TEXT NOT NULL,
    round    INTEGER NOT NULL DEFAULT 1,
    revealed INTEGER NOT NULL DEFAULT 0,
    upload   INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot TEXT NOT NULL
);
CREATE INDEX questions_by_owner ON questions (channel, owner);

CREATE TABLE votes (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    round    INTEGER NOT NULL,
    member   INTEGER NOT NULL,
    choice   INTEGER NOT NULL,
    PRIMARY KEY (question, round, member)
);

CREATE TABLE challenges (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    channel  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    open     INTEGER NOT NULL DEFAULT 1,
    upload   INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot TEXT NOT NULL
);

CREATE TABLE entries (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    member    INTEGER NOT NULL,
    loss      REAL NOT NULL,
    weights   TEXT NOT NULL,
    PRIMARY KEY (challenge, member)
);

PRAGMA user_version = 1;
COMMIT;
