causeway_folder(USES base city mosaic survey)
