causeway_folder(USES base rig)
