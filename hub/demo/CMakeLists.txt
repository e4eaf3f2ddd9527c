causeway_folder(USES world)
