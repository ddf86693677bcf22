tl_add_layer(tl_cli
    cli.c
    help.c
    values.c
)
target_compile_definitions(tl_cli PRIVATE TL_VERSION="${PROJECT_VERSION}")
target_link_libraries(tl_cli PUBLIC tl_proto PRIVATE m)
