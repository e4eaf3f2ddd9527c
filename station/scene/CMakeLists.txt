causeway_folder(USES base sync)
