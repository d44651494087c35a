-- What each user's latest picks add up to. Derived from the phrases, and holds no text.
-- A message reads one row, so its cost doesn't grow with the corpus.
CREATE TABLE tastes (
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction TEXT NOT NULL,
    user      INTEGER NOT NULL,
    version   TEXT NOT NULL,     -- of the code that worked out the picks' lessons
    leaning   REAL NOT NULL,
    changed   INTEGER NOT NULL,
    picks     BLOB NOT NULL,
    registers BLOB NOT NULL,
    lasting   BLOB NOT NULL,
    recent    BLOB NOT NULL,
    latest    BLOB NOT NULL,
    PRIMARY KEY (chat, direction, user)
) STRICT;

-- Finds a user's own pick for a text, however many picks others have made for it.
CREATE INDEX picks_by_source ON stored_phrases (chat, source_key, user) WHERE origin != 'import';
