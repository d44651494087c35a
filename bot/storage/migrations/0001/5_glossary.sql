-- Terms and do-not-translate words. The latter have empty languages, and are their own target.
CREATE TABLE glossary (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    chat            INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    source_language TEXT NOT NULL,
    target_language TEXT NOT NULL,
    source          TEXT NOT NULL,
    target          TEXT NOT NULL,
    folded          TEXT NOT NULL,  -- the source without its case
    source_key      TEXT NOT NULL,  -- one of text.terms.keys, for finding the term in a message
    target_key      TEXT NOT NULL,
    UNIQUE (chat, folded, source_language, target_language)
) STRICT;
CREATE INDEX glossary_by_source ON glossary (chat, source_key);
CREATE INDEX glossary_by_target ON glossary (chat, target_key);
