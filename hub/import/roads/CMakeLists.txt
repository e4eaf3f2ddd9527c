causeway_folder(USES base city osm rules)
