find_program(PROTOC_C protoc-c REQUIRED)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/pbf.pb-c")
add_custom_command(OUTPUT "${generated}.c" "${generated}.h" DEPENDS pbf.proto
    COMMAND "${PROTOC_C}" "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}" "--c_out=${CMAKE_CURRENT_BINARY_DIR}" pbf.proto)

causeway_folder(USES base city PACKAGES expat libarchive libdeflate libprotobuf-c)
target_sources(causeway_osm PRIVATE "${generated}.c")
target_include_directories(causeway_osm SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
