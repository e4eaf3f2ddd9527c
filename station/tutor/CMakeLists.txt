causeway_folder(USES base city motion sync teaching)
