-- A chat's phrases and its picks by age, whatever their languages: for export, paging and statistics.
CREATE INDEX phrases_by_age ON stored_phrases (chat);
CREATE INDEX picks_by_age ON stored_phrases (chat) WHERE origin != 'import';
