tl_add_layer(tl_room
    lines.c
    players.c
    room.c
    save.c
    timeline.c
)
target_link_libraries(tl_room PUBLIC tl_physics tl_proto PRIVATE tl_model PkgConfig::XXHASH)
