causeway_folder(USES base city export import)
