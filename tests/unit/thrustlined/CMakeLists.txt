tl_add_test(thrustlined SOURCES offline.c LINK tl_reader tl_store)
target_include_directories(test_thrustlined SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(test_thrustlined PRIVATE
    THRUSTLINED="$<TARGET_FILE:thrustlined>" CMAKE="${CMAKE_COMMAND}" SERVER_BUILD="${PROJECT_BINARY_DIR}/server")
add_dependencies(test_thrustlined thrustlined)
