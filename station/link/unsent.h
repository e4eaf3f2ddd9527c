/* The ends of drives that were closed without their hub, and so are in no recording. Each is a CSV file. */
#pragma once

#include "telemetry/outbox.h"

/* For the caller to g_free. */
char *unsent_folder(void);

/* Writes the samples that the hub has not recorded, up to where the car last moved, and says where on the terminal.
 * Does nothing if the car stood still throughout. */
void unsent_keep(const sample_outbox *samples);

size_t unsent_count(void);
