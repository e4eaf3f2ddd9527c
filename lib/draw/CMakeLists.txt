causeway_folder(USES base PACKAGES sdl2 epoxy stb pangocairo)
