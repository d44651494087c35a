-- Every update is stored before Telegram hears that it arrived. A finished one keeps only its
-- id, by which a redelivery is known.
CREATE TABLE updates (
    arrival  INTEGER PRIMARY KEY,
    id       INTEGER NOT NULL UNIQUE,
    received REAL NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    body     TEXT
) STRICT;
CREATE INDEX unfinished_updates ON updates (arrival) WHERE body IS NOT NULL;

-- By Telegram id, so that erasing a chat changes neither access nor who has opted out.
CREATE TABLE grants (
    id   INTEGER PRIMARY KEY,
    role TEXT NOT NULL
) STRICT;
CREATE TABLE opt_outs (
    telegram_chat INTEGER NOT NULL,
    user          INTEGER NOT NULL,
    PRIMARY KEY (telegram_chat, user)
) STRICT, WITHOUT ROWID;

-- The bot's answer to a message, so that edits and taps can change it.
CREATE TABLE replies (
    id      INTEGER PRIMARY KEY,
    chat    INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    message INTEGER NOT NULL,
    user    INTEGER NOT NULL,
    created REAL NOT NULL,
    state   TEXT NOT NULL,
    UNIQUE (chat, message)
) STRICT;

-- Requests for a user's own wording.
CREATE TABLE prompts (
    chat    INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    message INTEGER NOT NULL,
    user    INTEGER NOT NULL,
    offer   INTEGER NOT NULL,
    created REAL NOT NULL,
    PRIMARY KEY (chat, message)
) STRICT, WITHOUT ROWID;
