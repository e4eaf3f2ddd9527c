/* Puts a city's traffic and parked cars into a world, among its drivers. */
#pragma once

#include "traffic/traffic.h"
#include "world/source.h"

/* `users` is how many vehicles, cyclists and pedestrians there are in all; with none, nothing is parked either.
 * The city must outlive the source. */
entity_source traffic_source_create(const city *town, size_t users, uint64_t seed);

/* `source` is the context of one. The numbers change out of the drivers' sight. */
void traffic_source_set_users(void *source, size_t users);
size_t traffic_source_users(const void *source);
