causeway_folder(USES base PACKAGES sqlite3 libzstd libsodium)
