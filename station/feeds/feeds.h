/* The packets for a dashboard and a motion platform, on their way. The zero value sends none. */
#pragma once

#include "cockpit/cockpit.h"
#include "transport/datagram.h"

typedef struct feeds {
    datagram_socket dashboard, platform;
    cockpit_sample before;
} feeds;

/* Either address may be NULL. Close it whatever the outcome. */
bool feeds_open(feeds *self, const char *outgauge, const char *outsim, error *err);
void feeds_close(feeds *self);

void feeds_send(feeds *self, const cockpit_sample *sample, const city *town);
