-- Priors that `starling evaluate --apply` measured. They hold for all chats, and hold no text.
CREATE TABLE priors (
    direction TEXT NOT NULL,
    engine    TEXT NOT NULL,
    weight    REAL NOT NULL,
    PRIMARY KEY (direction, engine)
) STRICT, WITHOUT ROWID;
