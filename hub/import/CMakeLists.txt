causeway_folder(USES base city generate osm rules roads lanes scenery)
