causeway_folder(USES commands PROGRAM causeway-hub)
