-- A dump of a database in format 1. Never edit it: every later version must open it.
BEGIN TRANSACTION;
CREATE TABLE challenges (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    channel  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    open     INTEGER NOT NULL DEFAULT 1,
    upload   INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot TEXT NOT NULL
);
INSERT INTO "challenges" VALUES(1,100,1,NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
CREATE TABLE channels (
    id          INTEGER PRIMARY KEY,
    guild       INTEGER,
    parent      INTEGER,  -- a thread's channel
    application INTEGER NOT NULL,  -- the bot account that was used here
    mode        TEXT NOT NULL DEFAULT 'open',
    role        INTEGER
);
INSERT INTO "channels" VALUES(100,20,NULL,10,'challenge',NULL);
CREATE TABLE drafts (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    upload  INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    options TEXT NOT NULL,
    PRIMARY KEY (channel, member)
);
CREATE TABLE entries (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    member    INTEGER NOT NULL,
    loss      REAL NOT NULL,
    weights   TEXT NOT NULL,
    PRIMARY KEY (challenge, member)
);
INSERT INTO "entries" VALUES(1,2,1.01225703890134566265e+00,'[0.0, 1.0]');
CREATE TABLE progress (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,  -- the highest is the latest
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    lesson  TEXT NOT NULL,
    step    INTEGER NOT NULL,
    UNIQUE (channel, member, lesson)
);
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
INSERT INTO "questions" VALUES(1,100,0,'{"topic":"own","text":"Does the loss move?","choices":[{"text":"yes","feedback":""},{"text":"no","feedback":""}],"answer":1,"experiment":"/threshold 0.8","explanation":""}',1,0,NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[-4.0777134310876315,1.5046454283733337],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":{"method":"maximum-likelihood","separation":"none","log_likelihood":-8.029878464344675,"converged":true,"l2":0.0,"dropped":[],"per":[["hours",0.5]],"standard_errors":[1.7609943052316153,0.6287208419027108],"firth_gain":0.0,"separated_rows":0,"separating_terms":[],"separated_classes":[]}}');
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
INSERT INTO "revisions" VALUES(100,0,'class',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(100,0,'class',1,1,0,0,1,'user1','/dataset hours',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(100,0,'class',2,2,0,0,1,'user1','/train 3',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[-0.14495315450997914,0.24264520549849786],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[{"epoch":0,"loss":0.6931471805599453,"test_loss":null,"weights":[0.0,0.0]},{"epoch":1,"loss":0.6410408971738402,"test_loss":null,"weights":[0.0,0.253125]},{"epoch":2,"loss":0.628723046179843,"test_loss":null,"weights":[-0.08214318064825299,0.21845701562154574]},{"epoch":3,"loss":0.6198008102228962,"test_loss":null,"weights":[-0.14495315450997914,0.24264520549849786]}],"fit":null}');
INSERT INTO "revisions" VALUES(100,0,'class',3,3,0,0,1,'user1','/fit per:0.5',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[-4.0777134310876315,1.5046454283733337],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":{"method":"maximum-likelihood","separation":"none","log_likelihood":-8.029878464344675,"converged":true,"l2":0.0,"dropped":[],"per":[["hours",0.5]],"standard_errors":[1.7609943052316153,0.6287208419027108],"firth_gain":0.0,"separated_rows":0,"separating_terms":[],"separated_classes":[]}}');
INSERT INTO "revisions" VALUES(100,2,'own',3,0,3,0,NULL,NULL,'',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[-4.0777134310876315,1.5046454283733337],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":{"method":"maximum-likelihood","separation":"none","log_likelihood":-8.029878464344675,"converged":true,"l2":0.0,"dropped":[],"per":[["hours",0.5]],"standard_errors":[1.7609943052316153,0.6287208419027108],"firth_gain":0.0,"separated_rows":0,"separating_terms":[],"separated_classes":[]}}');
INSERT INTO "revisions" VALUES(100,2,'own',4,1,3,0,2,'user2','/upload study.csv',1,'{"recipe":{"source":"study.csv","upload":1,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"tutor","power":1,"categorical":false}]],"references":[],"standardize":true},"weights":[0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(100,2,'own',5,2,3,0,2,'user2','/fit',1,'{"recipe":{"source":"study.csv","upload":1,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"tutor","power":1,"categorical":false}]],"references":[],"standardize":true},"weights":[0.19377795843807707,0.54703157495991],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":{"method":"maximum-likelihood","separation":"none","log_likelihood":-7.184143344815159,"converged":true,"l2":0.0,"dropped":[],"per":[],"standard_errors":[0.9128709291295095,1.258305738955806],"firth_gain":0.0,"separated_rows":0,"separating_terms":[],"separated_classes":[]}}');
INSERT INTO "revisions" VALUES(100,2,'challenge',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(100,2,'challenge',1,1,0,0,2,'user2','/weights 1',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.0,1.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
CREATE TABLE seats (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    sandbox INTEGER NOT NULL DEFAULT 0,
    lesson  TEXT,
    PRIMARY KEY (channel, member)
);
INSERT INTO "seats" VALUES(100,2,1,NULL);
CREATE TABLE uploads (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    owner   INTEGER NOT NULL,
    digest  BLOB NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (owner, digest)
);
INSERT INTO "uploads" VALUES(1,2,X'C802CD5B7DD6FB747B33BC6DB7ABE4963E3816D5D086E7A4FF1CEE7479F351B9',X'01939298A57475746F72A33C693100C40B000000000001010101010192A26E6FA3796573A0A09098A6706173736564A33C693100C40B000000010100000101010192A26E6FA3796573A0A0909090');
CREATE TABLE votes (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    round    INTEGER NOT NULL,
    member   INTEGER NOT NULL,
    choice   INTEGER NOT NULL,
    PRIMARY KEY (question, round, member)
);
INSERT INTO "votes" VALUES(1,1,2,1);
CREATE INDEX revisions_by_author ON revisions (author);
CREATE INDEX revisions_by_upload ON revisions (upload) WHERE upload IS NOT NULL;
CREATE INDEX questions_by_owner ON questions (channel, owner);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('questions',1);
INSERT INTO "sqlite_sequence" VALUES('uploads',1);
INSERT INTO "sqlite_sequence" VALUES('challenges',1);
COMMIT;
PRAGMA user_version = 1;
