causeway_folder(USES base city osm survey site)
