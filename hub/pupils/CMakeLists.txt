causeway_folder(USES base protocol recording report tables PACKAGES libarchive libsodium)
