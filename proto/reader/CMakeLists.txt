pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1>=0.2.5)

tl_add_layer(tl_reader
    document.c
    free_form.c
    mapping.c
    message.c
    parse.c
    raw_text.c
    scalar.c
)
target_link_libraries(tl_reader PUBLIC tl_proto PRIVATE PkgConfig::YAML m)
