causeway_folder(USES base scene PACKAGES openal alsa)
