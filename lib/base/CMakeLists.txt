causeway_folder(PACKAGES glib-2.0 inih jansson zlib LIBRARIES csv m Threads::Threads)
set_source_files_properties(cli.c PROPERTIES COMPILE_DEFINITIONS CAUSEWAY_VERSION="${PROJECT_VERSION}")
