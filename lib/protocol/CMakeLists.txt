causeway_folder(USES base motion)
