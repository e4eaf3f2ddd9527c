causeway_folder(USES base protocol session telemetry transport)
