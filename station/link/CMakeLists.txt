causeway_folder(USES base logs protocol session transport)
