causeway_folder(USES base city feel motion protocol scene sync teaching telemetry)
