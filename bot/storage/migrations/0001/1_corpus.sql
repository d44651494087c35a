-- Ids are never reused (AUTOINCREMENT), because buttons in old messages carry them.

CREATE TABLE chats (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    title       TEXT NOT NULL DEFAULT '',
    preferences TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- Ranked lists as they were shown.
CREATE TABLE offers (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    chat    INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    user    INTEGER NOT NULL,
    message INTEGER,
    created REAL NOT NULL,
    request TEXT NOT NULL,
    rows    TEXT NOT NULL
) STRICT;
CREATE INDEX offers_of_chat ON offers (chat);
CREATE INDEX offers_of_message ON offers (chat, message) WHERE message IS NOT NULL;

-- An import under way. Its phrases are hidden until its row here is deleted.
CREATE TABLE imports (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE
) STRICT;

CREATE TABLE stored_phrases (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    chat            INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction       TEXT NOT NULL,     -- the languages as they are looked up: "en>pt-BR"
    source_key      INTEGER NOT NULL,  -- a hash of the source without its case and spacing
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    source          TEXT NOT NULL,
    target          TEXT NOT NULL,
    origin          TEXT NOT NULL,
    user            INTEGER NOT NULL,
    formality       TEXT NOT NULL,
    shown           TEXT,
    created         REAL NOT NULL,
    offer           INTEGER,
    import          INTEGER
) STRICT;
CREATE INDEX phrases_in_order ON stored_phrases (chat, direction);
CREATE INDEX phrases_by_source ON stored_phrases (chat, source_key);
CREATE INDEX picks_of_user ON stored_phrases (chat, direction, user) WHERE origin != 'import';
CREATE INDEX picks_of_offer ON stored_phrases (offer) WHERE offer IS NOT NULL;

CREATE VIEW phrases AS
SELECT * FROM stored_phrases WHERE import IS NULL OR import NOT IN (SELECT id FROM imports);

-- Hashes of each source's words, for finding near matches. It holds no text.
CREATE VIRTUAL TABLE source_words USING fts5 (
    hashes, content = '', detail = none, columnsize = 0, tokenize = ascii
);
