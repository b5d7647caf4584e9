-- Ids are never used twice, so a tab that was left open cannot write to a newer essay.
-- A column of "wording" holds JSON with a message in each language.

CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE assignments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created TEXT NOT NULL DEFAULT (date('now', 'localtime')),
    name TEXT NOT NULL,
    prompt TEXT NOT NULL,
    scheme TEXT NOT NULL,
    pass_mark REAL,
    always_hidden INTEGER NOT NULL,
    deep INTEGER NOT NULL DEFAULT 0,
    kept_grader TEXT NOT NULL,
    analysis_problem TEXT,              -- wording
    learning_problem TEXT,              -- wording
    changes INTEGER NOT NULL DEFAULT 0, -- counts what bears on the proposals
    changes_learned INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    folder TEXT NOT NULL,
    outcome TEXT                        -- a list of wording, once it has been read
);

CREATE TABLE essays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment INTEGER NOT NULL REFERENCES assignments ON DELETE CASCADE,
    label TEXT NOT NULL,                -- its id in sheets
    given_label TEXT NOT NULL,          -- the same, before it was numbered to tell it from another
    name TEXT NOT NULL,
    class_name TEXT NOT NULL,
    received TEXT NOT NULL,             -- a hash of the text as it came
    revision INTEGER NOT NULL DEFAULT 0,-- counts changes to what is analysed
    status TEXT NOT NULL DEFAULT 'waiting',
    reason TEXT,                        -- wording
    language TEXT,
    builtin_score REAL,
    flags TEXT NOT NULL DEFAULT '',
    is_read_deeply INTEGER NOT NULL DEFAULT 0,
    copy_of INTEGER REFERENCES essays ON DELETE SET NULL,
    checked TEXT NOT NULL DEFAULT '',   -- the reasons for review that the teacher has seen to
    UNIQUE (assignment, label)
);
CREATE INDEX essays_by_status ON essays (status, assignment);
CREATE INDEX essays_by_given_label ON essays (assignment, given_label);
CREATE INDEX essays_by_copy ON essays (copy_of);

CREATE TABLE texts (
    essay INTEGER PRIMARY KEY REFERENCES essays ON DELETE CASCADE,
    signature BLOB NOT NULL DEFAULT x'',
    content TEXT NOT NULL,
    analysis TEXT,
    feedback TEXT
);

CREATE TABLE marks (
    essay INTEGER PRIMARY KEY REFERENCES essays ON DELETE CASCADE,
    mark TEXT,
    score REAL,
    criteria TEXT NOT NULL DEFAULT '{}',
    is_accepted INTEGER NOT NULL DEFAULT 0, -- a proposal that was accepted with the rest, unread
    note TEXT NOT NULL DEFAULT ''
);

-- Written once, with the teacher's first mark for an essay.
CREATE TABLE predictions (
    turn INTEGER PRIMARY KEY AUTOINCREMENT,
    essay INTEGER NOT NULL UNIQUE REFERENCES essays ON DELETE CASCADE,
    given REAL,
    predicted REAL,
    origin TEXT,
    was_hidden INTEGER NOT NULL
);

CREATE TABLE proposals (
    essay INTEGER PRIMARY KEY REFERENCES essays ON DELETE CASCADE,
    grader TEXT NOT NULL,               -- the key of the grader that made it
    score REAL,                         -- NULL if the grader cannot score the essay
    raw_score REAL,
    low REAL,
    high REAL,
    criteria TEXT NOT NULL,
    flags TEXT NOT NULL,
    held_out REAL
);

CREATE TABLE graders (
    assignment INTEGER PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
    key TEXT NOT NULL,
    origin TEXT NOT NULL,
    language TEXT NOT NULL,
    marks INTEGER NOT NULL,
    deep INTEGER NOT NULL,
    calibration TEXT NOT NULL,
    packed BLOB                         -- only of one that was learned here
);

CREATE TABLE edits (essay INTEGER PRIMARY KEY REFERENCES essays ON DELETE CASCADE, sentences TEXT NOT NULL);

CREATE TABLE gradebooks (
    assignment INTEGER PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
    name TEXT NOT NULL,
    heading TEXT NOT NULL,
    content BLOB NOT NULL
);
