causeway_folder(USES base motion protocol scene sync)
