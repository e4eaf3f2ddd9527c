causeway_folder(USES base protocol transport world school)
