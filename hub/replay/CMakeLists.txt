causeway_folder(USES base record recording school server)
