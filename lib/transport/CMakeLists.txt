causeway_folder(USES base PACKAGES libsodium LIBRARIES nng)
