causeway_folder(USES tasks PROGRAM causeway-calib)
