causeway_folder(USES base city draw scene view air models streets)
