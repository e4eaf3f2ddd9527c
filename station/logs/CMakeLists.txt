causeway_folder(USES cockpit city)
