# Fits and measures the packed encoding. docs/packed.md tells how to run it.
add_executable(packing fit.c main.c trace.c)
set_target_properties(packing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_include_directories(packing PRIVATE ${PROJECT_SOURCE_DIR}/proto/wire)
target_compile_definitions(packing PRIVATE SCENES="${PROJECT_SOURCE_DIR}/server/scenes")
target_link_libraries(packing PRIVATE tl_import tl_room tl_wire m)
