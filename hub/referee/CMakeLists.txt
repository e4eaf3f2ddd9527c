causeway_folder(USES base city motion protocol school sync world PACKAGES jansson)
