pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet)

add_executable(fleet_floor fleet_floor.c)
set_target_properties(fleet_floor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(fleet_floor PRIVATE tl_wire PkgConfig::ENET m)

add_subdirectory(packing)
