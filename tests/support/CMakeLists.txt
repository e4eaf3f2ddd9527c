# Tests may use any folder.
get_property(folders GLOBAL PROPERTY CAUSEWAY_FOLDERS)
causeway_folder(USES ${folders} PACKAGES cmocka x11)
file(GLOB sources CONFIGURE_DEPENDS */*.c)
target_sources(causeway_support PRIVATE ${sources})
set_source_files_properties(places.c PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
