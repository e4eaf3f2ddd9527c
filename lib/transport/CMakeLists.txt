causeway_folder(USES base PACKAGES gmp gnutls hogweed libsodium LIBRARIES nng)
