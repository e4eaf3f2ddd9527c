# Runs while installing: makes the files that name the prefix, and the manual pages.

set(made "${binary}/installed")
file(REMOVE_RECURSE "${made}")
foreach(program IN LISTS programs)
    foreach(kind IN ITEMS "desktop;share/applications" "service;lib/systemd/user")
        list(GET kind 0 suffix)
        list(GET kind 1 folder)
        if(EXISTS "${source}/packaging/${program}.${suffix}")
            configure_file("${source}/packaging/${program}.${suffix}" "${made}/${folder}/${program}.${suffix}" @ONLY)
        endif()
    endforeach()
    execute_process(COMMAND "${source}/packaging/manual" "${binary}/bin/${program}" "${made}/share/man/man1"
                    COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(INSTALL "${made}/" DESTINATION "${CMAKE_INSTALL_PREFIX}")
