causeway_folder(USES base recording telemetry world)
