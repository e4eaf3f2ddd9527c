causeway_folder(USES base city school server sync transport)
