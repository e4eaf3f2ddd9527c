causeway_folder(USES base draw scene PACKAGES cglm)
