tl_add_layer(tl_net
    controls.c
    listener.c
    server.c
    session.c
)
target_link_libraries(tl_net PUBLIC tl_wire tl_room PRIVATE tl_replication)
