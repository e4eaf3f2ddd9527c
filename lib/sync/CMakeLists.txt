causeway_folder(USES motion)
