# One target a source folder. A folder's headers are included as "FOLDER/name.h", and are on the include path only of
# the targets that use it, so an include that points the wrong way does not compile.

# Adds every folder at or below the given ones that has a CMakeLists.txt.
function(causeway_add_folders)
    foreach(root IN LISTS ARGN)
        file(GLOB_RECURSE lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${root}/CMakeLists.txt")
        foreach(list IN LISTS lists)
            cmake_path(GET list PARENT_PATH folder)
            add_subdirectory("${folder}")
        endforeach()
    endforeach()
endfunction()

# causeway_folder([USES folder...] [PACKAGES pkg-config-name...] [LIBRARIES name...] [PROGRAM name])
# Makes the library causeway_FOLDER from the folder's C files, and with PROGRAM also a program from its main.c.
function(causeway_folder)
    cmake_parse_arguments(FOLDER "" "PROGRAM" "USES;PACKAGES;LIBRARIES" ${ARGN})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    set(target causeway_${name})
    set_property(GLOBAL APPEND PROPERTY CAUSEWAY_FOLDERS ${name})

    file(GLOB sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    if(sources)
        add_library(${target} STATIC ${sources})
        set(scope PUBLIC)
    else()
        add_library(${target} INTERFACE)
        set(scope INTERFACE)
    endif()

    set(headers "${PROJECT_BINARY_DIR}/include/${name}")
    file(MAKE_DIRECTORY "${headers}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/${name}" SYMBOLIC)
    target_include_directories(${target} ${scope} "${headers}")

    list(TRANSFORM FOLDER_USES PREPEND causeway_)
    target_link_libraries(${target} ${scope} ${FOLDER_USES} ${FOLDER_LIBRARIES})
    if(FOLDER_PACKAGES)
        pkg_check_modules(${name}_packages REQUIRED QUIET IMPORTED_TARGET GLOBAL ${FOLDER_PACKAGES})
        target_link_libraries(${target} ${scope} PkgConfig::${name}_packages)
    endif()

    if(FOLDER_PROGRAM)
        add_executable(${FOLDER_PROGRAM} main.c)
        target_link_libraries(${FOLDER_PROGRAM} PRIVATE ${target} $<TARGET_NAME_IF_EXISTS:sanitizer_defaults>)
        add_dependencies(programs ${FOLDER_PROGRAM})
        set_target_properties(${FOLDER_PROGRAM} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    endif()
endfunction()
