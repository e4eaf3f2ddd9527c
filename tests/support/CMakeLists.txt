# Tests may use any folder.
get_property(folders GLOBAL PROPERTY CAUSEWAY_FOLDERS)
causeway_folder(USES ${folders} PACKAGES cmocka x11)
set_source_files_properties(places.c PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
