pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet)

add_executable(fleet_floor fleet_floor.c)
set_target_properties(fleet_floor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(fleet_floor PRIVATE tl_wire PkgConfig::ENET m)

add_subdirectory(packing)

add_executable(bench_rules rules.c)
set_target_properties(bench_rules PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_definitions(bench_rules PRIVATE SCENES="${PROJECT_SOURCE_DIR}/server/scenes")
target_link_libraries(bench_rules PRIVATE tl_import tl_rules)
