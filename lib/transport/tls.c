#include "transport/tls.h"

#include <nng/supplemental/tls/tls.h>

/* On success the caller frees the settings. */
static int configure(nng_tls_config **made, nng_tls_mode mode, const credentials *side)
{
    int result = nng_tls_config_alloc(made, mode);
    if (result != 0)
        return result;
    result = nng_tls_config_version(*made, NNG_TLS_1_2, NNG_TLS_1_3);
    if (result == 0)
        result = nng_tls_config_own_cert(*made, side->own.certificate.pem, side->own.key_pem, NULL);
    if (result == 0)
        result = nng_tls_config_ca_chain(*made, side->peer.pem, NULL);
    if (result == 0)
        result = nng_tls_config_auth_mode(*made, NNG_TLS_AUTH_MODE_REQUIRED);
    if (result == 0 && mode == NNG_TLS_MODE_CLIENT)
        result = nng_tls_config_server_name(*made, HUB_ROLE);
    if (result != 0)
        nng_tls_config_free(*made);
    return result;
}

int tls_secure_listener(nng_listener listener, const credentials *hub)
{
    nng_tls_config *settings = NULL;
    int result = configure(&settings, NNG_TLS_MODE_SERVER, hub);
    if (result != 0)
        return result;
    result = nng_listener_set_ptr(listener, NNG_OPT_TLS_CONFIG, settings);
    nng_tls_config_free(settings);
    return result;
}

int tls_secure_dialer(nng_dialer dialer, const credentials *station)
{
    nng_tls_config *settings = NULL;
    int result = configure(&settings, NNG_TLS_MODE_CLIENT, station);
    if (result != 0)
        return result;
    result = nng_dialer_set_ptr(dialer, NNG_OPT_TLS_CONFIG, settings);
    nng_tls_config_free(settings);
    return result;
}
