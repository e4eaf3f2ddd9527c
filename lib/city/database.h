/* What reading and writing a city's file share. */
#pragma once

#include "city/store.h"

#include <pthread.h>
#include <sqlite3.h>

enum {
    CITY_APPLICATION_ID = 0x43574159, /* "CWAY" */
    PART_DIGEST_SIZE = 32,
};

struct city_store {
    char *path;
    sqlite3 *database;
    sqlite3_stmt *statement; /* selects or inserts one part */
    pthread_mutex_t lock;
};

/* Refuses any other kind of file, and a newer format. NULL on failure. */
city_store *city_store_open(const char *path, error *err);
void city_store_close(city_store *self);

/* Of the parts' kinds, numbers and digests, in order. With `checks_data`, also fails unless each digest is right. */
bool city_store_hash(city_store *self, bool checks_data, char hash[CITY_HASH_TEXT_SIZE], error *err);

bool city_refuse_damage(const char *path, const char *what, error *err);
