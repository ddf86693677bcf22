tl_add_layer(tl_import
    scene_file.c
    shipped.c
)
target_compile_definitions(tl_import PRIVATE TL_SCENES_FROM_PROGRAM="${scenes_from_program}")
target_link_libraries(tl_import PUBLIC tl_proto PRIVATE tl_reader PkgConfig::LIBUV)
