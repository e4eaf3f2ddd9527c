causeway_folder(USES base city motion protocol sync PACKAGES libzstd)
