-- A city's file. The writer also sets application_id and user_version.
CREATE TABLE parts (
    kind   TEXT    NOT NULL,
    number INTEGER NOT NULL,
    digest BLOB    NOT NULL, -- BLAKE2b-256 of `data`
    data   BLOB    NOT NULL, -- one zstd frame
    UNIQUE (kind, number)
);
