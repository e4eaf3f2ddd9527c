# Every C file under unit/ and system/ is one cmocka program, and every one in bench/ is one benchmark.

add_subdirectory(support)
add_subdirectory(fuzz)

# Only a sanitized build links this; the others compile it for the linter.
add_library(sanitizer_defaults_linted OBJECT sanitizer/defaults.c sanitizer/nng_leaks.c sanitizer/threads.c)

function(causeway_test_program name source)
    add_executable(${name} "${source}")
    # Brings in the constructor that keeps every test away from the user's own files.
    target_link_options(${name} PRIVATE -Wl,--undefined=scratch_path)
    target_link_libraries(${name} PRIVATE causeway_support $<TARGET_NAME_IF_EXISTS:sanitizer_defaults>)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" unit/*.c system/*.c)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "\\.c$" "" name "${source}")
    string(REPLACE "/" "." name "${name}")
    string(REGEX MATCH "^[a-z]+" label "${name}")
    causeway_test_program(${name} "${source}")
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS bench/*.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    causeway_test_program(bench.${name} "${source}")
    add_test(NAME bench.${name} COMMAND bench.${name} --short)
    set_tests_properties(bench.${name} PROPERTIES LABELS bench TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

# The stations that replay recorded drives over real links.
causeway_test_program(convoy_station programs/convoy_station.c)
foreach(user system.slow_link bench.slow_link bench.loss)
    add_dependencies(${user} convoy_station)
endforeach()

# Many stations in one process, for the console to watch.
causeway_test_program(crowd_stations programs/crowd_stations.c)
add_dependencies(bench.console crowd_stations)

# What steps the wall clock of the programs under test. It is loaded before any sanitizer.
add_library(stepped_clock MODULE programs/stepped_clock.c)
set_target_properties(stepped_clock PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
add_dependencies(system.mishaps stepped_clock)

# The console in Chromium, once `./run test` has installed what drives it.
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/browser/node_modules")
    add_test(NAME browser.class COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/browser/class.test.js")
    set_tests_properties(browser.class PROPERTIES LABELS browser TIMEOUT 600 ENVIRONMENT "CAUSEWAY_BIN=${PROJECT_BINARY_DIR}/bin")
endif()

# Mesa 22's software renderer can free a fence that one of its own threads is still signalling, if a busy machine holds
# that thread up. With no such threads, tests that run side by side cannot corrupt their heaps that way.
get_directory_property(all_tests TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT LP_NUM_THREADS=0)
