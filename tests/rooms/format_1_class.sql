-- A database of version 0.1, whose messages are in format_1_messages.json. Never edit either.
BEGIN TRANSACTION;
CREATE TABLE challenges (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    channel  INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    open     INTEGER NOT NULL DEFAULT 1,
    upload   INTEGER REFERENCES uploads ON DELETE CASCADE,
    snapshot TEXT NOT NULL
);
INSERT INTO "challenges" VALUES(1,107,1,NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "challenges" VALUES(2,108,0,NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
CREATE TABLE channels (
    id          INTEGER PRIMARY KEY,
    guild       INTEGER,
    parent      INTEGER,  -- a thread's channel
    application INTEGER NOT NULL,  -- the bot account that was used here
    mode        TEXT NOT NULL DEFAULT 'open',
    role        INTEGER
);
INSERT INTO "channels" VALUES(101,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(102,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(103,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(104,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(105,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(106,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(107,20,NULL,10,'challenge',NULL);
INSERT INTO "channels" VALUES(108,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(109,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(110,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(111,20,NULL,10,'open',NULL);
INSERT INTO "channels" VALUES(112,20,NULL,10,'open',NULL);
CREATE TABLE drafts (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    upload  INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    options TEXT NOT NULL,
    PRIMARY KEY (channel, member)
);
INSERT INTO "drafts" VALUES(109,2,1,'{"filename":"clinic.csv","features":null,"positive":null,"share":false}');
INSERT INTO "drafts" VALUES(112,2,4,'{"filename":"wide.csv","features":null,"positive":null,"share":false}');
CREATE TABLE entries (
    challenge INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    member    INTEGER NOT NULL,
    loss      REAL NOT NULL,
    weights   TEXT NOT NULL,
    PRIMARY KEY (challenge, member)
);
INSERT INTO "entries" VALUES(1,2,2.22085215946887543081e-01,'[0.9, 1.0, 1.0]');
INSERT INTO "entries" VALUES(2,2,4.30397266890521157378e-01,'[0.9, -0.5, 1.5]');
CREATE TABLE progress (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,  -- the highest is the latest
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    lesson  TEXT NOT NULL,
    step    INTEGER NOT NULL,
    UNIQUE (channel, member, lesson)
);
INSERT INTO "progress" VALUES(2,102,2,'tour',1);
INSERT INTO "progress" VALUES(3,103,1,'descent',0);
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
INSERT INTO "questions" VALUES(1,104,0,'{"topic":"own","text":"Does the loss move?","choices":[{"text":"yes","feedback":""},{"text":"no","feedback":""}],"answer":1,"experiment":"/threshold 0.8","explanation":""}',1,0,NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "questions" VALUES(2,105,0,'{"topic":"bias","text":"We **raise the bias** from 0.900 to **1.9** and leave the rest alone. What happens to the number of rows that are called “pink”?","choices":[{"text":"It falls","feedback":"That is what a higher threshold does. A higher bias raises every p, so more rows pass."},{"text":"It rises","feedback":"The bias moves every score the same way."},{"text":"It stays the same","feedback":"The order of the rows stays, but all their scores move, and some cross the boundary."}],"answer":1,"experiment":"/bias 1.9","explanation":"Every z changed by 1.00, so every p moved the same way. The rows called “pink” went from 146 to **196**. A higher bias leans the whole model towards “pink”, and a lower one away from it."}',1,1,NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "questions" VALUES(3,106,2,'{"topic":"weights","text":"*This question uses a copy of the model, after* `/bias 0`.\nThe model is **z = −0.500·x + 1.50·y + 0**, with the threshold at 0.5. We **double every weight**. What happens?","choices":[{"text":"The boundary moves, so some verdicts change","feedback":"The boundary is where z = 0, and twice 0 is still 0."},{"text":"Every p doubles","feedback":"It is z that doubles. A negative z gets more negative, so that p falls."},{"text":"Nothing: only the ratio of the weights matters","feedback":"That holds for the boundary. But z doubles, and p = σ(z) moves with it."},{"text":"The same verdicts, with p nearer to 0 or 1","feedback":"The size of the weights sets the confidence. Their ratio sets the boundary."}],"answer":3,"experiment":"/weights -1 3","explanation":"Every score doubled, so none changed sign: the boundary stayed, and the accuracy is still 98.5%. But the slope is twice as steep, and a p of 0.825 became **0.957**. The log-loss does notice: it went from 0.352 to 0.194."}',1,0,NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.0,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[["x",0.8],["y",1.3]],"run":[],"fit":null}');
INSERT INTO "questions" VALUES(4,106,2,'{"topic":"odds","text":"The model gives the point at x = −1.1, y = −0.9 the probability **p = 0.525**. We raise the bias just enough to **multiply the odds by 4**. What is p now?","choices":[{"text":"2.10","feedback":"That multiplies p. Odds can grow without limit, but p has to stay below 1."},{"text":"0.52","feedback":"Odds and p are two ways to say one thing. When one moves, so does the other."},{"text":"4.42","feedback":"Those are the new odds. Turn them back into a probability: odds / (1 + odds)."},{"text":"0.82","feedback":"Go to the odds, multiply, and come back."}],"answer":3,"experiment":"/bias 2.2863","explanation":"The odds were 0.525 / 0.475 = 1.11. Times 4, they are 4.42, so p = 4.42 / (1 + 4.42) = **0.816**. So “4 times the odds” does not mean “4 times as likely”. The two come close only while p is tiny."}',1,0,NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[["x",-1.1],["y",-0.9]],"run":[],"fit":null}');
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
INSERT INTO "revisions" VALUES(101,0,'class',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(101,0,'class',1,1,0,0,2,'user2','/train 7',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[{"epoch":0,"loss":0.43039726689052116,"test_loss":null,"weights":[0.9,-0.5,1.5]},{"epoch":1,"loss":0.34847034788324666,"test_loss":null,"weights":[0.813994899391815,-0.360943324321565,1.6331608665500505]},{"epoch":2,"loss":0.2898324888486704,"test_loss":null,"weights":[0.7425077003818801,-0.24256576006447184,1.7451428317931974]},{"epoch":3,"loss":0.2468206958364514,"test_loss":null,"weights":[0.6827960085971628,-0.14060642804956952,1.8406431230725853]},{"epoch":4,"loss":0.21440152723044903,"test_loss":null,"weights":[0.6324297072558949,-0.05163330345856412,1.9233216764575607]},{"epoch":5,"loss":0.18931951467377714,"test_loss":null,"weights":[0.5894636644617158,0.026992505022232202,1.9959210000988032]},{"epoch":6,"loss":0.16945012244999066,"test_loss":null,"weights":[0.5523981729973956,0.09727179101379486,2.060478814224928]},{"epoch":7,"loss":0.15337914872669414,"test_loss":null,"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723]}],"fit":null}');
INSERT INTO "revisions" VALUES(101,3,'own',1,0,1,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[{"epoch":0,"loss":0.43039726689052116,"test_loss":null,"weights":[0.9,-0.5,1.5]},{"epoch":1,"loss":0.34847034788324666,"test_loss":null,"weights":[0.813994899391815,-0.360943324321565,1.6331608665500505]},{"epoch":2,"loss":0.2898324888486704,"test_loss":null,"weights":[0.7425077003818801,-0.24256576006447184,1.7451428317931974]},{"epoch":3,"loss":0.2468206958364514,"test_loss":null,"weights":[0.6827960085971628,-0.14060642804956952,1.8406431230725853]},{"epoch":4,"loss":0.21440152723044903,"test_loss":null,"weights":[0.6324297072558949,-0.05163330345856412,1.9233216764575607]},{"epoch":5,"loss":0.18931951467377714,"test_loss":null,"weights":[0.5894636644617158,0.026992505022232202,1.9959210000988032]},{"epoch":6,"loss":0.16945012244999066,"test_loss":null,"weights":[0.5523981729973956,0.09727179101379486,2.060478814224928]},{"epoch":7,"loss":0.15337914872669414,"test_loss":null,"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723]}],"fit":null}');
INSERT INTO "revisions" VALUES(101,3,'own',2,1,1,0,3,'user3','/train 2',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.46642552917533786,0.27155409559376453,2.2193896776551445],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[{"epoch":0,"loss":0.43039726689052116,"test_loss":null,"weights":[0.9,-0.5,1.5]},{"epoch":1,"loss":0.34847034788324666,"test_loss":null,"weights":[0.813994899391815,-0.360943324321565,1.6331608665500505]},{"epoch":2,"loss":0.2898324888486704,"test_loss":null,"weights":[0.7425077003818801,-0.24256576006447184,1.7451428317931974]},{"epoch":3,"loss":0.2468206958364514,"test_loss":null,"weights":[0.6827960085971628,-0.14060642804956952,1.8406431230725853]},{"epoch":4,"loss":0.21440152723044903,"test_loss":null,"weights":[0.6324297072558949,-0.05163330345856412,1.9233216764575607]},{"epoch":5,"loss":0.18931951467377714,"test_loss":null,"weights":[0.5894636644617158,0.026992505022232202,1.9959210000988032]},{"epoch":6,"loss":0.16945012244999066,"test_loss":null,"weights":[0.5523981729973956,0.09727179101379486,2.060478814224928]},{"epoch":7,"loss":0.15337914872669414,"test_loss":null,"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723]},{"epoch":8,"loss":0.14014271012800486,"test_loss":null,"weights":[0.49165639554338814,0.21851686332799586,2.1711933700757036]},{"epoch":9,"loss":0.12906780862237624,"test_loss":null,"weights":[0.46642552917533786,0.27155409559376453,2.2193896776551445]}],"fit":null}');
INSERT INTO "revisions" VALUES(101,0,'class',2,2,0,0,2,'user2','/lr 0.25',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723],"learning_rate":0.25,"threshold":0.5,"surface":false,"query":[],"run":[{"epoch":0,"loss":0.43039726689052116,"test_loss":null,"weights":[0.9,-0.5,1.5]},{"epoch":1,"loss":0.34847034788324666,"test_loss":null,"weights":[0.813994899391815,-0.360943324321565,1.6331608665500505]},{"epoch":2,"loss":0.2898324888486704,"test_loss":null,"weights":[0.7425077003818801,-0.24256576006447184,1.7451428317931974]},{"epoch":3,"loss":0.2468206958364514,"test_loss":null,"weights":[0.6827960085971628,-0.14060642804956952,1.8406431230725853]},{"epoch":4,"loss":0.21440152723044903,"test_loss":null,"weights":[0.6324297072558949,-0.05163330345856412,1.9233216764575607]},{"epoch":5,"loss":0.18931951467377714,"test_loss":null,"weights":[0.5894636644617158,0.026992505022232202,1.9959210000988032]},{"epoch":6,"loss":0.16945012244999066,"test_loss":null,"weights":[0.5523981729973956,0.09727179101379486,2.060478814224928]},{"epoch":7,"loss":0.15337914872669414,"test_loss":null,"weights":[0.520088090914387,0.1607246195978833,2.1185185054001723]}],"fit":null}');
INSERT INTO "revisions" VALUES(102,2,'lesson',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(102,2,'lesson',1,1,0,0,2,'user2','/lesson tour, step 1',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(102,2,'lesson',2,2,0,0,2,'user2','/lesson tour, step 2',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":true,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(103,0,'class',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(103,0,'class',1,1,0,0,1,'user1','/lesson descent, step 1',NULL,'{"recipe":{"source":"hours","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"passed","positive":null,"terms":[[{"column":"hours","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(107,2,'challenge',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(107,2,'challenge',1,1,0,0,2,'user2','/weights 1 1',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,1.0,1.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(110,2,'own',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(110,2,'own',1,1,0,0,2,'user2','/upload clinic.csv',1,'{"recipe":{"source":"clinic.csv","upload":1,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"back","positive":null,"terms":[[{"column":"smoker","power":1,"categorical":false}],[{"column":"age","power":1,"categorical":false}],[{"column":"income","power":1,"categorical":false}]],"references":[],"standardize":true},"weights":[0.0,0.0,0.0,0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(111,1,'own',0,0,0,0,NULL,NULL,'',NULL,'{"recipe":{"source":"separable","upload":null,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"class","positive":null,"terms":[[{"column":"x","power":1,"categorical":false}],[{"column":"y","power":1,"categorical":false}]],"references":[],"standardize":false},"weights":[0.9,-0.5,1.5],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
INSERT INTO "revisions" VALUES(111,1,'own',1,1,0,0,1,'user1','/upload clinic.csv',3,'{"recipe":{"source":"clinic.csv","upload":3,"noise":0.3,"seed":1,"holdout":0.0,"exclude":[],"target":"back","positive":null,"terms":[[{"column":"age","power":1,"categorical":false}],[{"column":"smoker","power":1,"categorical":false}]],"references":[],"standardize":true},"weights":[0.0,0.0,0.0],"learning_rate":0.5,"threshold":0.5,"surface":false,"query":[],"run":[],"fit":null}');
CREATE TABLE seats (
    channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
    member  INTEGER NOT NULL,
    sandbox INTEGER NOT NULL DEFAULT 0,
    lesson  TEXT,
    PRIMARY KEY (channel, member)
);
INSERT INTO "seats" VALUES(101,3,1,NULL);
INSERT INTO "seats" VALUES(102,2,0,'tour');
INSERT INTO "seats" VALUES(103,1,0,NULL);
INSERT INTO "seats" VALUES(110,2,1,NULL);
INSERT INTO "seats" VALUES(111,1,1,NULL);
CREATE TABLE uploads (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    owner   INTEGER NOT NULL,
    digest  BLOB NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (owner, digest)
);
INSERT INTO "uploads" VALUES(1,2,X'F8C72C504CA5388666496AC07AB33F1C1FD0869B39DFDB55AD91DF722939EFD6',X'01939498A6736D6F6B6572A33C693100C4280100000000010000010001010000010000000000010100000101000000010000000100010001010092A26E6FA3796573A0A09098A3616765A33C693100C4284624332E3D3C34323A333D43252D34402E2B30312D373426342143303F384333253A364728322B2890A0A09098A6696E636F6D65A33C693100C4280001020001020001020001020001020001020001020001020001020001020001020001020001020093AB62616E6430736563726574AB62616E6431736563726574AB62616E6432736563726574A0A09098A46261636BA33C693100C4280100010000000000010001010000000100000000000100010000010101000000000000010001000092A26E6FA3796573A0A0909090');
INSERT INTO "uploads" VALUES(3,1,X'F8C72C504CA5388666496AC07AB33F1C1FD0869B39DFDB55AD91DF722939EFD6',X'01939498A6736D6F6B6572A33C693100C4280100000000010000010001010000010000000000010100000101000000010000000100010001010092A26E6FA3796573A0A09098A3616765A33C693100C4284624332E3D3C34323A333D43252D34402E2B30312D373426342143303F384333253A364728322B2890A0A09098A6696E636F6D65A33C693100C4280001020001020001020001020001020001020001020001020001020001020001020001020001020093AB62616E6430736563726574AB62616E6431736563726574AB62616E6432736563726574A0A09098A46261636BA33C693100C4280100010000000000010001010000000100000000000100010000010101000000000000010001000092A26E6FA3796573A0A0909090');
INSERT INTO "uploads" VALUES(4,2,X'AEE29200F14958BA04D2DFAD032BF4FE240A1294008AB9DEEC93C04A7C6ABAAC',X'0193DC001B98A26330A33C693100C40600010000010090A0A09098A26331A33C693100C40600000001010190A0A09098A26332A33C693100C40600010000010090A0A09098A26333A33C693100C40600000001010190A0A09098A26334A33C693100C40600010000010090A0A09098A26335A33C693100C40600000001010190A0A09098A26336A33C693100C40600010000010090A0A09098A26337A33C693100C40600000001010190A0A09098A26338A33C693100C40600010000010090A0A09098A26339A33C693100C40600000001010190A0A09098A3633130A33C693100C40600010000010090A0A09098A3633131A33C693100C40600000001010190A0A09098A3633132A33C693100C40600010000010090A0A09098A3633133A33C693100C40600000001010190A0A09098A3633134A33C693100C40600010000010090A0A09098A3633135A33C693100C40600000001010190A0A09098A3633136A33C693100C40600010000010090A0A09098A3633137A33C693100C40600000001010190A0A09098A3633138A33C693100C40600010000010090A0A09098A3633139A33C693100C40600000001010190A0A09098A3633230A33C693100C40600010000010090A0A09098A3633231A33C693100C40600000001010190A0A09098A3633232A33C693100C40600010000010090A0A09098A3633233A33C693100C40600000001010190A0A09098A3633234A33C693100C40600010000010090A0A09098A3633235A33C693100C40600000001010190A0A09098A3633236A33C693100C40600010000010090A0A0909090');
CREATE TABLE votes (
    question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    round    INTEGER NOT NULL,
    member   INTEGER NOT NULL,
    choice   INTEGER NOT NULL,
    PRIMARY KEY (question, round, member)
);
INSERT INTO "votes" VALUES(1,1,2,1);
INSERT INTO "votes" VALUES(2,1,2,0);
CREATE INDEX revisions_by_author ON revisions (author);
CREATE INDEX revisions_by_upload ON revisions (upload) WHERE upload IS NOT NULL;
CREATE INDEX questions_by_owner ON questions (channel, owner);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('progress',3);
INSERT INTO "sqlite_sequence" VALUES('questions',4);
INSERT INTO "sqlite_sequence" VALUES('challenges',2);
INSERT INTO "sqlite_sequence" VALUES('uploads',4);
COMMIT;
PRAGMA user_version = 1;
