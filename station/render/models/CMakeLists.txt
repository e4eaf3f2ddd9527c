causeway_folder(USES base city draw scene view shapes artwork)
