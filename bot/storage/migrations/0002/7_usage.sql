-- Of the characters taken from a budget, those that were sent. Engines without a budget have a
-- row too. Earlier releases did not tell the two apart.
ALTER TABLE usage ADD COLUMN sent INTEGER NOT NULL DEFAULT 0;
UPDATE usage SET sent = characters;

-- The budget of which the operator was told that it is running out.
ALTER TABLE usage ADD COLUMN warned_of_budget INTEGER;
