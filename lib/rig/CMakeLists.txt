causeway_folder(USES base motion devices force PACKAGES sdl2)
