causeway_folder(USES draw explain rig tutor)
