causeway_folder(USES cockpit feeds link logs menu overlay render rig sound PROGRAM causeway-station)
