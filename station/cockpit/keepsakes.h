/* The own car as it was at each whole second of the world's time, for the last hour, to rewind to. Nothing allocates
 * after creation. */
#pragma once

#include "motion/vehicle.h"
#include "protocol/placing.h"

typedef struct keepsakes keepsakes;

keepsakes *keepsakes_create(void);
void keepsakes_free(keepsakes *self);

/* Call at every step. */
void keepsakes_keep_up(keepsakes *self, const vehicle *car, double world_t);

/* Puts the car where the order says: in a rewind as it then was, gear, engine and all, if that has been kept. */
void keepsakes_obey(const keepsakes *self, const place_order *order, vehicle *car, const ground *land);
