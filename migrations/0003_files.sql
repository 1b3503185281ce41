BEGIN;

-- A draft may now wait for an answer before there is any table, and it outlives its questions.
CREATE TABLE new_drafts (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    upload  INTEGER REFERENCES uploads ON DELETE CASCADE,
    options TEXT NOT NULL,
    pending TEXT NOT NULL DEFAULT 'null',  -- the question that was asked
    offers  TEXT NOT NULL DEFAULT '[]',
    waiting INTEGER NOT NULL DEFAULT 0,  -- the member's changes are refused meanwhile
    touched TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (channel, member)
);
INSERT INTO new_drafts (channel, member, upload, options)
SELECT channel, member, upload, options FROM drafts;
DROP TABLE drafts;
ALTER TABLE new_drafts RENAME TO drafts;

-- A draft's file, as it was sent.
CREATE TABLE originals (
    channel INTEGER NOT NULL,
    member  INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (channel, member),
    FOREIGN KEY (channel, member) REFERENCES drafts (channel, member) ON DELETE CASCADE
);

-- Each share has a table of its own, so deleting that row withdraws it and nothing else.
ALTER TABLE uploads ADD COLUMN shared_in INTEGER;  -- the channel
ALTER TABLE uploads ADD COLUMN shared_as TEXT COLLATE NOCASE;  -- the file's name

-- Until now one row could serve several classes, and its owner's private copies too.
CREATE TEMP TABLE shares AS
SELECT DISTINCT upload AS old, uploads.owner, channel,
    json_extract(snapshot, '$.recipe.source') AS name, NULL AS new
FROM (
    SELECT upload, owner AS user, channel, snapshot FROM revisions
    UNION ALL SELECT upload, owner, channel, snapshot FROM questions
    UNION ALL SELECT upload, 0, channel, snapshot FROM challenges)
JOIN uploads ON id = upload WHERE user != uploads.owner;
UPDATE shares SET new = rowid + (SELECT seq FROM sqlite_sequence WHERE name = 'uploads');

INSERT INTO uploads (id, owner, digest, content, shared_in, shared_as)
SELECT new, shares.owner, randomblob(32), content, channel, name
FROM shares JOIN uploads ON id = old;

UPDATE revisions SET upload = new, snapshot = json_set(snapshot, '$.recipe.upload', new)
FROM shares WHERE upload = old AND revisions.channel = shares.channel
    AND json_extract(snapshot, '$.recipe.source') = name AND revisions.owner != shares.owner;

UPDATE questions SET upload = new, snapshot = json_set(snapshot, '$.recipe.upload', new)
FROM shares WHERE upload = old AND questions.channel = shares.channel
    AND json_extract(snapshot, '$.recipe.source') = name AND questions.owner != shares.owner;

UPDATE challenges SET upload = new, snapshot = json_set(snapshot, '$.recipe.upload', new)
FROM shares WHERE upload = old AND challenges.channel = shares.channel
    AND json_extract(snapshot, '$.recipe.source') = name;
DROP TABLE shares;

-- Only staff undo a share, also after an undo has led back to it.
UPDATE revisions SET staff_undo = 1 WHERE kind = 'class' AND (channel, depth, upload) IN (
    SELECT channel, depth, upload FROM revisions WHERE kind = 'class' AND action LIKE '/upload %');

PRAGMA user_version = 3;
COMMIT;
