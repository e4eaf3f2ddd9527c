causeway_folder(USES base LIBRARIES nng)
