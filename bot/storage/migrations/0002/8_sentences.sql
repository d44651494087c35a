-- Finds the phrases of several sentences that hold a given one. It holds no text.
CREATE TABLE sentences (
    chat   INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    key    INTEGER NOT NULL,  -- a hash of the direction and the sentence's words
    phrase INTEGER NOT NULL REFERENCES stored_phrases ON DELETE CASCADE,
    PRIMARY KEY (chat, key, phrase)
) STRICT, WITHOUT ROWID;
CREATE INDEX sentences_of_phrase ON sentences (phrase);

-- Up to which phrase a direction's sentences are in that table.
CREATE TABLE sentence_progress (
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction TEXT NOT NULL,
    phrase    INTEGER NOT NULL,
    PRIMARY KEY (chat, direction)
) STRICT, WITHOUT ROWID;

-- Corpora from which the learners must still catch up after an upgrade.
CREATE TABLE upgraded_corpora (
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction TEXT NOT NULL,
    PRIMARY KEY (chat, direction)
) STRICT, WITHOUT ROWID;
INSERT INTO upgraded_corpora SELECT DISTINCT chat, direction FROM stored_phrases;

-- Format 1 paired a phrase's sentences by position, and split edits word for word. Both gave wrong
-- rules, so all are learned again from the phrases. What users deleted stays deleted.
DELETE FROM rules;
DELETE FROM rewrites;
DELETE FROM studied;
