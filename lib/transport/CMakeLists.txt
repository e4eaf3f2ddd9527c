causeway_folder(USES base PACKAGES libsodium LIBRARIES nng mbedtls mbedx509 mbedcrypto)
