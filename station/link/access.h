/* How a station gets at its hub and that hub's city: by an address and a join code, or by starting a private hub.
 * Private to this folder. */
#pragma once

#include "link/enquiry.h"
#include "link/private_hub.h"

typedef struct hub_access {
    private_hub child;
    enquirer desk;
    credentials tls;
    char address_text[HOST_CAPACITY + sizeof ":65535"], code_text[JOIN_CODE_TEXT_CAPACITY];
    char *city_path;
} hub_access;

/* Each opens the desk's line, on the zero value. Release it whatever the outcome. A NULL code is JOIN_CODE_VARIABLE's.
 */
bool hub_access_reach(hub_access *self, const char *hub, const char *typed_code, error *err);
bool hub_access_start_private(hub_access *self, const char *const *words, error *err);

/* Asks which city the hub has, and makes that `city_path`. */
bool hub_access_get_city(hub_access *self, city_digest *digest, error *err);

/* The same for one that the hub has offered since, on a line of its own, so that packets go on flowing meanwhile. */
bool hub_access_change_city(hub_access *self, const city_offer *offer, error *err);

/* Also ends a private hub. */
void hub_access_release(hub_access *self);
