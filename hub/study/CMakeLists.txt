causeway_folder(USES base scenario school)
