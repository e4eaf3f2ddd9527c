causeway_folder(USES sync)
