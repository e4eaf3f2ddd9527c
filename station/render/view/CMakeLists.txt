causeway_folder(USES base city draw scene PACKAGES cglm)
