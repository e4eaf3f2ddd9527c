causeway_folder(USES base PACKAGES libevdev)
