causeway_folder(USES base devices PACKAGES sdl2)
