causeway_folder(USES base recording report telemetry PACKAGES libarchive)
