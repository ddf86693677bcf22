tl_add_layer(tl_cli
    cli.c
    complete.c
    environment.c
    help.c
    manual.c
    values.c
)
target_compile_definitions(tl_cli PRIVATE TL_VERSION="${PROJECT_VERSION}")
target_link_libraries(tl_cli PUBLIC tl_proto PRIVATE m)

foreach(program IN ITEMS thrustline thrustlined)
    install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
endforeach()

# Installs a program's man page: what it prints from its own tables, and then manual.roff of the calling folder.
function(tl_add_manual program)
    set(page ${PROJECT_BINARY_DIR}/share/man/man1/${program}.1)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
    add_custom_command(TARGET ${program} POST_BUILD
        COMMAND ${program} __manual > ${page}
        COMMAND cat ${CMAKE_CURRENT_SOURCE_DIR}/manual.roff >> ${page}
        COMMAND gzip --best --force --no-name ${page}
        VERBATIM
    )
    set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/manual.roff)
    install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()
