-- A data folder's index of its recordings. It can be deleted at any time.
CREATE TABLE IF NOT EXISTS cards (
    path   TEXT PRIMARY KEY,
    stamp  TEXT NOT NULL, -- of the file as it was when it was read
    entry  TEXT NOT NULL, -- JSON, as the list of recordings gives it
    drives TEXT NOT NULL  -- JSON, as a pupil's progress gives them
);
