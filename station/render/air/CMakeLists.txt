causeway_folder(USES base draw scene view)
