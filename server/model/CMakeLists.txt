tl_add_layer(tl_model
    body.c
    check.c
    command.c
    forces.c
    model.c
    settings.c
)
target_link_libraries(tl_model PUBLIC tl_physics tl_proto PRIVATE PkgConfig::XXHASH m)
