causeway_folder(USES base)
