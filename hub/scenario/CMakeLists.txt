causeway_folder(USES base city motion teaching)
