causeway_folder(USES base city protocol)
