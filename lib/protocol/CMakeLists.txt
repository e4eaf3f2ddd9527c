causeway_folder(USES base motion PACKAGES libsodium)
