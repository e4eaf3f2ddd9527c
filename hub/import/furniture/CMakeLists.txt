causeway_folder(USES base city mosaic osm survey site surfaces)
