causeway_folder(USES base city sync telemetry)
