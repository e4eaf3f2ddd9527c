causeway_folder(USES base protocol sync transport PACKAGES libsodium)
