tl_add_layer(tl_host
    crew.c
    host.c
    loop.c
    shelf.c
    signals.c
    workers.c
)
target_link_libraries(tl_host PUBLIC tl_archive tl_import tl_lobby tl_web PRIVATE PkgConfig::LIBUV)
