-- The Telegram id of the bot whose update and message ids are stored. It has one row at most.
CREATE TABLE bot_account (id INTEGER PRIMARY KEY) STRICT;

-- Format 1 counted every restart against every update, which says nothing about its cause.
ALTER TABLE updates RENAME COLUMN attempts TO crashes;
UPDATE updates SET crashes = 0 WHERE body IS NOT NULL;
-- When this run resumed the update, or 0 if it has not.
ALTER TABLE updates ADD COLUMN started REAL NOT NULL DEFAULT 0;
