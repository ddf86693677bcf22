pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp>=5.2)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

tl_add_layer(tl_import
    constants.c
    gltf.c
    gltf_io.c
    gltf_plain.c
    height_image.c
    level.c
    node_pattern.c
    obj.c
    rules_file.c
    scene_file.c
    shape_files.c
    shipped.c
    side_file.c
)
# For memmem.
target_compile_definitions(tl_import PRIVATE _GNU_SOURCE TL_SCENES_FROM_PROGRAM="${scenes_from_program}")
target_link_libraries(tl_import PUBLIC tl_proto
                                PRIVATE tl_model tl_physics tl_reader PkgConfig::ASSIMP PkgConfig::JANSSON
                                        PkgConfig::LIBUV PkgConfig::STB m)
