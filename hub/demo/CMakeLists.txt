causeway_folder(USES world school)
