causeway_folder(USES base motion PACKAGES libevdev sdl2 inih)
