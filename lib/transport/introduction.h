/* A station's first contact with a hub. It begins a TLS handshake only to be shown the hub's certificate, and sends
 * nothing that depends on the code. */
#pragma once

#include "transport/certificate.h"

/* Tries again for some seconds while a hub is starting, or hangs up on this address. Gives up when a stop is requested.
 * The certificate proves nothing until it has matched a join code. */
bool introduction_make(certificate *shown, const hub_address *address, error *err);
