cmake_minimum_required(VERSION 3.22)
project(causeway VERSION 0.1.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(CAUSEWAY_WERROR "Treat warnings as errors" OFF)
set(CAUSEWAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -fno-math-errno)
if(CAUSEWAY_WERROR)
    add_compile_options(-Werror)
endif()
if(CAUSEWAY_SANITIZE)
    add_compile_options(-O1 -fsanitize=${CAUSEWAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CAUSEWAY_SANITIZE})
    add_library(sanitizer_defaults INTERFACE)
    target_sources(sanitizer_defaults INTERFACE "${PROJECT_SOURCE_DIR}/tests/sanitizer/defaults.c")
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/folders.cmake)

# The build tree has the shape of an installation, so that programs find their assets in one way.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/assets" "${PROJECT_BINARY_DIR}/share/causeway" SYMBOLIC)

add_custom_target(programs)
causeway_add_folders(lib hub station calib po)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
