causeway_folder(USES base protocol sync telemetry)
