causeway_folder(USES base city osm roads survey site surfaces buildings markings furniture)
