/* OutGauge and OutSim, the packets that dashboards and motion platforms take. docs/lab.md gives their source. */
#pragma once

#include "cockpit/cockpit.h"

enum {
    OUTGAUGE_BYTES = 92,
    OUTSIM_BYTES = 64
};

void outgauge_write(const cockpit_sample *sample, bool uses_mph, uint8_t bytes[OUTGAUGE_BYTES]);

/* The rates that a sample lacks come from the one before it. */
void outsim_write(const cockpit_sample *sample, const cockpit_sample *before, uint8_t bytes[OUTSIM_BYTES]);
