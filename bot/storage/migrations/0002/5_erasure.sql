-- Members besides a phrase's `user` whose erasure deletes it: the author of the message that was
-- picked from, and whoever imported it.
CREATE TABLE contributors (
    phrase INTEGER NOT NULL REFERENCES stored_phrases ON DELETE CASCADE,
    user   INTEGER NOT NULL,
    PRIMARY KEY (phrase, user)
) STRICT, WITHOUT ROWID;

INSERT INTO contributors
SELECT pick.id, offers.user FROM stored_phrases AS pick JOIN offers ON offers.id = pick.offer
WHERE offers.user != pick.user;

-- Hashes of the wording in a member's undone picks, which others may have been offered before.
CREATE TABLE removed_fragments (
    chat   INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    user   INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    PRIMARY KEY (chat, user, digest)
) STRICT, WITHOUT ROWID;

-- A taste sums up the rows that its picks were made from, so it is rebuilt if they change.
CREATE TRIGGER shown_changed AFTER UPDATE OF shown ON stored_phrases BEGIN
    DELETE FROM tastes WHERE chat = new.chat AND direction = new.direction AND user = new.user;
END;
