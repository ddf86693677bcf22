pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd>=1.4)

tl_add_layer(tl_store
    chunks.c
    frame.c
    replace.c
    same_scene.c
    save_file.c
)
target_link_libraries(tl_store PUBLIC tl_proto PRIVATE PkgConfig::XXHASH PkgConfig::ZSTD)
