# Each LANGUAGE.po becomes share/locale/LANGUAGE/LC_MESSAGES/causeway.mo in the build tree. See docs/translating.md.

find_program(MSGFMT msgfmt REQUIRED)
file(GLOB translations CONFIGURE_DEPENDS *.po)
foreach(translation IN LISTS translations)
    cmake_path(GET translation STEM language)
    set(folder "${PROJECT_BINARY_DIR}/share/locale/${language}/LC_MESSAGES")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${folder}/causeway.mo" DEPENDS "${translation}" VERBATIM
        COMMAND "${MSGFMT}" --check-format --check-domain --output-file "${folder}/causeway.mo" "${translation}")
    list(APPEND catalogues "${folder}/causeway.mo")
endforeach()
add_custom_target(catalogues ALL DEPENDS ${catalogues})
add_dependencies(programs catalogues)
