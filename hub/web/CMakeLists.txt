causeway_folder(USES base PACKAGES libmicrohttpd libsodium)
