-- Removes what belonged to drivers who have just been deleted.
DELETE FROM attempts WHERE driver NOT IN (SELECT number FROM drivers);
DELETE FROM samples WHERE driver NOT IN (SELECT number FROM drivers);
DELETE FROM timing WHERE driver NOT IN (SELECT number FROM drivers);
DELETE FROM events WHERE driver != 0 AND driver NOT IN (SELECT number FROM drivers);

-- The journal holds names, profiles and everything that was said.
DELETE FROM journal;
UPDATE session SET has_journal = 0;
