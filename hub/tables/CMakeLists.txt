causeway_folder(USES base export recording report PACKAGES libarchive)
