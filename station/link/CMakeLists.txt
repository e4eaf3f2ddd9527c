causeway_folder(USES base protocol transport cockpit logs)
