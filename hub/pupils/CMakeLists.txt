causeway_folder(USES base recording PACKAGES libarchive)
