tl_add_layer(tl_cli
    cli.c
    complete.c
    environment.c
    help.c
    values.c
)
target_compile_definitions(tl_cli PRIVATE TL_VERSION="${PROJECT_VERSION}")
target_link_libraries(tl_cli PUBLIC tl_proto PRIVATE m)

foreach(program IN ITEMS thrustline thrustlined)
    install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
endforeach()
