/* Cities from hubs, kept in the cache under their hashes. Private to this folder. */
#pragma once

#include "link/enquiry.h"

/* The path of the offered city, for the caller to g_free, or NULL on failure. It is fetched unless an intact copy is
 * there. A fetch that was cut off is resumed, and stations that share a cache fetch once between them.
 * Cities that have long been unused are deleted. */
char *city_cache_get(const enquirer *desk, const city_offer *offer, error *err);
