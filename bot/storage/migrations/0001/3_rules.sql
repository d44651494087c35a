-- Everything here goes with the phrases that taught it, by cascade.

-- One row for each example behind a rule. A row without text is a right or wrong use of one.
CREATE TABLE rules (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    key       INTEGER NOT NULL,  -- a hash of the direction and the outline that it is filed under
    digest    INTEGER NOT NULL,  -- a hash of the direction, the source and the target
    source    TEXT NOT NULL,
    target    TEXT NOT NULL,
    is_right  INTEGER NOT NULL,
    user      INTEGER,           -- both NULL for what an import taught
    formality TEXT,
    phrase    INTEGER NOT NULL REFERENCES stored_phrases ON DELETE CASCADE,
    partner   INTEGER REFERENCES stored_phrases ON DELETE CASCADE
) STRICT;
CREATE INDEX rules_by_key ON rules (chat, key, user, phrase);
CREATE INDEX rules_of_phrase ON rules (phrase);
CREATE INDEX rules_of_partner ON rules (partner) WHERE partner IS NOT NULL;

-- Rules and rewrites that someone deleted, with the phrases that taught them. They are not
-- learned again while one of those is there.
CREATE TABLE deleted_rules (
    chat   INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    digest INTEGER NOT NULL,
    phrase INTEGER NOT NULL REFERENCES stored_phrases ON DELETE CASCADE,
    PRIMARY KEY (chat, digest, phrase)
) STRICT, WITHOUT ROWID;
CREATE INDEX deleted_rules_of_phrase ON deleted_rules (phrase);

-- How far rules have been drawn from imports.
CREATE TABLE studied (
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction TEXT NOT NULL,
    phrase    INTEGER NOT NULL,
    PRIMARY KEY (chat, direction)
) STRICT, WITHOUT ROWID;

-- Words of an engine that a user has changed. `new` is set while they do so as a rule.
CREATE TABLE rewrites (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction TEXT NOT NULL,
    user      INTEGER NOT NULL,
    formality TEXT NOT NULL,
    old       TEXT NOT NULL,
    new       TEXT,
    made      INTEGER,  -- NULL until its edits are counted again
    chances   INTEGER,
    UNIQUE (chat, direction, user, formality, old)
) STRICT;
CREATE INDEX rewrites_in_use ON rewrites (chat, direction, user, formality, made, old, new, chances)
WHERE new IS NOT NULL;
CREATE INDEX rewrites_to_count ON rewrites (chat) WHERE made IS NULL;

-- What a pick made of those words: the same, others, or NULL if that is unclear.
CREATE TABLE edits (
    rewrite INTEGER NOT NULL REFERENCES rewrites ON DELETE CASCADE,
    phrase  INTEGER NOT NULL REFERENCES stored_phrases ON DELETE CASCADE,
    new     TEXT,
    PRIMARY KEY (rewrite, phrase)
) STRICT, WITHOUT ROWID;
CREATE INDEX edits_of_phrase ON edits (phrase);

CREATE TRIGGER edit_deleted AFTER DELETE ON edits BEGIN
    UPDATE rewrites SET new = NULL, made = NULL WHERE id = old.rewrite;
    DELETE FROM rewrites WHERE id = old.rewrite
    AND NOT EXISTS (SELECT 1 FROM edits WHERE rewrite = rewrites.id AND edits.new != rewrites.old);
END;

-- The lexicon is built in parts, each from one range of a direction's phrases.
CREATE TABLE lexicon_parts (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    chat      INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    direction TEXT NOT NULL,
    first     INTEGER NOT NULL,
    last      INTEGER NOT NULL,
    size      INTEGER NOT NULL,
    state     TEXT NOT NULL DEFAULT 'building',  -- then 'ready', then 'retired'
    stale     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX lexicon_parts_of_chat ON lexicon_parts (chat, direction);

CREATE TABLE word_links (
    part        INTEGER NOT NULL REFERENCES lexicon_parts ON DELETE CASCADE,
    backward    INTEGER NOT NULL,  -- whether `word` is from the phrases' targets
    word        TEXT NOT NULL,
    translation TEXT NOT NULL,
    uses        INTEGER NOT NULL,
    weight      REAL NOT NULL,
    word_uses        INTEGER NOT NULL,
    translation_uses INTEGER NOT NULL,
    example     INTEGER NOT NULL REFERENCES stored_phrases ON DELETE CASCADE,
    PRIMARY KEY (part, backward, word, translation)
) STRICT, WITHOUT ROWID;
CREATE INDEX word_links_of_example ON word_links (example);

CREATE TRIGGER phrase_left_lexicon AFTER DELETE ON stored_phrases BEGIN
    UPDATE lexicon_parts SET stale = 1
    WHERE chat = old.chat AND direction = old.direction AND old.id BETWEEN first AND last
    AND NOT stale;
END;
