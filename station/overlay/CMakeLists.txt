causeway_folder(USES draw rig)
