causeway_folder(USES cockpit protocol scene transport)
