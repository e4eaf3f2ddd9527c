causeway_folder(USES overlay draw motion PACKAGES sdl2)
