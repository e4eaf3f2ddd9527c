causeway_folder(USES base rig PACKAGES sdl2 epoxy stb pangocairo x11 xrandr)
