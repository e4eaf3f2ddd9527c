causeway_folder(USES base motion LIBRARIES meshoptimizer PACKAGES glib-2.0)
