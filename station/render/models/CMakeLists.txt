causeway_folder(USES base city draw scene view PACKAGES librsvg-2.0 cglm)
