causeway_folder(USES base city protocol sync telemetry PACKAGES sqlite3 libzstd)
