causeway_folder(USES base city draw shapes PACKAGES librsvg-2.0)
