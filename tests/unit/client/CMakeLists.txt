# The library against a server that says what the test dictates.
tl_add_test(client SOURCES client.c LINK thrustline_client tl_reader tl_wire)
target_include_directories(test_client PRIVATE ${PROJECT_SOURCE_DIR}/client-cli/lib)
