causeway_folder(USES base recording school telemetry)
