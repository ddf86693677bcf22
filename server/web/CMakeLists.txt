pkg_check_modules(WEBSOCKETS REQUIRED IMPORTED_TARGET GLOBAL libwebsockets>=4.1)

tl_add_layer(tl_web
    origins.c
    pages.c
    requests.c
    sockets.c
    web.c
)
target_compile_definitions(tl_web PRIVATE _GNU_SOURCE)
target_link_libraries(tl_web PUBLIC tl_lobby PRIVATE PkgConfig::LIBUV PkgConfig::WEBSOCKETS)
