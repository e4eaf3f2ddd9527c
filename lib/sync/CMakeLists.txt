causeway_folder(USES protocol)
