causeway_folder(USES cockpit protocol transport)
