tl_add_layer(tl_host
    host.c
    schedule.c
    workers.c
)
target_link_libraries(tl_host PUBLIC tl_room tl_wire PRIVATE tl_net PkgConfig::LIBUV)
