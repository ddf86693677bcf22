tl_add_layer(tl_host
    workers.c
)
target_link_libraries(tl_host PUBLIC tl_room PRIVATE PkgConfig::LIBUV)
