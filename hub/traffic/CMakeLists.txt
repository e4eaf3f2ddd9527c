causeway_folder(USES base city motion world school)
