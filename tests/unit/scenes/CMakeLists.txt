tl_add_test(scenes SOURCES scenes.c LINK tl_import tl_reader tl_rules)
target_compile_definitions(test_scenes PRIVATE SCENES="${PROJECT_SOURCE_DIR}/server/scenes")
tl_add_test(scenes_lagrange SOURCES lagrange.c LINK tl_import tl_reader tl_rules)
target_compile_definitions(test_scenes_lagrange PRIVATE SCENES="${PROJECT_SOURCE_DIR}/server/scenes")
