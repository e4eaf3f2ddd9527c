/* NNG's TLS settings for either side: version 1.2 or later, and a peer that must have the one trusted certificate. */
#pragma once

#include "transport/credentials.h"

#include <nng/nng.h>

/* Each returns NNG's error number. The first listener on a port settles TLS for all of them. */
int tls_secure_listener(nng_listener listener, const credentials *hub);
int tls_secure_dialer(nng_dialer dialer, const credentials *station);
