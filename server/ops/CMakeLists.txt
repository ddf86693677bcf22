tl_add_layer(tl_ops
    agones.c
    call.c
    exposition.c
    logger.c
    metrics.c
    ops.c
)
target_compile_definitions(tl_ops PRIVATE TL_VERSION="${PROJECT_VERSION}")
target_link_libraries(tl_ops PUBLIC tl_cli tl_host PRIVATE PkgConfig::JANSSON PkgConfig::LIBUV m)
