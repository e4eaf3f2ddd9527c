causeway_folder(USES cockpit scene)
