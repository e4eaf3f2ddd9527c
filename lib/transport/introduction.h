/* A station's first contact with a hub. It begins a TLS handshake only to be shown the hub's certificate, and sends
 * nothing that depends on the code until that certificate has matched it. */
#pragma once

#include "transport/credentials.h"

/* Waits a few seconds for a hub that is just starting. Gives up when a stop is requested. */
bool introduction_make(credentials *station, const hub_address *address, const join_code *code, error *err);
