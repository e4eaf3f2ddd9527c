causeway_folder(USES cockpit link logs menu overlay render rig sound PROGRAM causeway-station)
