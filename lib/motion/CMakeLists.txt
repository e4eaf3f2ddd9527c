causeway_folder(USES base city PACKAGES inih)
