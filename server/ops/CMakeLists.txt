tl_add_layer(tl_ops
    logger.c
)
target_link_libraries(tl_ops PUBLIC tl_cli tl_host PRIVATE PkgConfig::LIBUV)
