causeway_folder(USES base city motion scenario school sync teaching traffic)
