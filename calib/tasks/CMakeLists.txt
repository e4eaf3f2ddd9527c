causeway_folder(USES base rig draw wizard panel faces)
