-- A recording's file. The writer also sets application_id and user_version. docs/recordings.md explains the blocks.
-- Beside each block is `digest`, its CRC-32, by which damage is noticed.

CREATE TABLE session (
    began       TEXT    NOT NULL,          -- ISO 8601
    build       TEXT    NOT NULL,          -- names the program that can verify the journal
    has_journal INTEGER NOT NULL DEFAULT 1 -- an erasure takes it away
);

CREATE TABLE city_pieces (
    city   TEXT    NOT NULL, -- BLAKE2b-256 of the city's file
    number INTEGER NOT NULL,
    data   BLOB    NOT NULL,
    UNIQUE (city, number)
);

CREATE TABLE stages (
    number     INTEGER PRIMARY KEY,
    world      INTEGER NOT NULL,
    city       TEXT    NOT NULL,
    city_name  TEXT    NOT NULL,
    lesson     TEXT    NOT NULL,
    lane_count INTEGER NOT NULL,
    first_t    REAL    NOT NULL,
    last_t     REAL    NOT NULL
);

-- Each row holds from its t until the stage's next.
CREATE TABLE settings (
    stage     INTEGER NOT NULL,
    t         REAL    NOT NULL,
    world_t   REAL    NOT NULL,
    attempt   INTEGER NOT NULL,
    is_paused INTEGER NOT NULL,
    hour      REAL    NOT NULL,
    rain      REAL    NOT NULL,
    fog       REAL    NOT NULL
);

CREATE TABLE drivers (
    number  INTEGER PRIMARY KEY,
    id      INTEGER NOT NULL,
    stage   INTEGER NOT NULL,
    name    TEXT    NOT NULL,
    pupil   TEXT    NOT NULL,
    station TEXT    NOT NULL,
    model   INTEGER NOT NULL
);

CREATE TABLE attempts (
    driver        INTEGER NOT NULL,
    attempt       INTEGER NOT NULL,
    first_t       REAL    NOT NULL,
    last_t        REAL    NOT NULL,
    first_world_t REAL    NOT NULL,
    last_world_t  REAL    NOT NULL,
    sample_count  INTEGER NOT NULL,
    distance_m    REAL    NOT NULL,
    UNIQUE (driver, attempt)
);

CREATE TABLE samples (
    driver  INTEGER NOT NULL,
    first_t REAL    NOT NULL,
    last_t  REAL    NOT NULL,
    digest  INTEGER NOT NULL,
    data    BLOB    NOT NULL
);
CREATE INDEX samples_by_first ON samples (driver, first_t);
CREATE INDEX samples_by_last ON samples (driver, last_t);

-- Page N holds what the hub had from 10 N seconds on, and the newest record of each thing from before.
CREATE TABLE tracks (
    stage  INTEGER NOT NULL,
    page   INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    data   BLOB    NOT NULL
);
CREATE INDEX tracks_by_page ON tracks (stage, page);

CREATE TABLE events (
    number  INTEGER PRIMARY KEY AUTOINCREMENT,
    t       REAL    NOT NULL,
    world_t REAL    NOT NULL,
    attempt INTEGER NOT NULL,
    stage   INTEGER NOT NULL,
    driver  INTEGER NOT NULL,
    kind    TEXT    NOT NULL,
    x       REAL,
    y       REAL,
    z       REAL,
    details TEXT    NOT NULL, -- a JSON object
    is_added INTEGER NOT NULL -- by a person afterwards, and not by the session
);

CREATE TABLE timing (
    driver       INTEGER NOT NULL,
    t            REAL    NOT NULL,
    frame_rate   REAL,
    frame_ms     REAL,
    tick_late_ms REAL,
    rtt_ms       REAL    NOT NULL
);

CREATE TABLE journal (
    position INTEGER PRIMARY KEY, -- of the piece's first byte in the whole
    digest   INTEGER NOT NULL,
    data     BLOB    NOT NULL     -- one zstd frame
);
