-- Characters taken from each engine's monthly budget, sent or still held by a process.
CREATE TABLE usage (
    engine TEXT NOT NULL,
    month TEXT NOT NULL,
    characters INTEGER NOT NULL,
    PRIMARY KEY (engine, month)
) WITHOUT ROWID;
