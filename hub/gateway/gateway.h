/* All that `serve` does for other simulators and instruments, from its flags on. */
#pragma once

#include "gateway/dis.h"
#include "gateway/markers.h"
#include "server/server.h"

#include <argp.h>

/* The zero value does nothing. */
typedef struct gateway {
    dis_options dis;
    const char *markers_to, *marks_on;
    mark_listener *listener;
} gateway;

/* A child parser, whose input is the gateway. */
extern const struct argp gateway_flags;

/* Before the server begins. Close it after the server has stopped, whatever the outcome. */
bool gateway_open(gateway *self, server *hub, error *err);
void gateway_close(gateway *self);
