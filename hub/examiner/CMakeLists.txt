causeway_folder(USES base city motion telemetry)
