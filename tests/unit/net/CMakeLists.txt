# A server and its clients in one process. The clients are driven from inside the library, below its sockets.
add_library(tl_test_network STATIC fake_network.c match.c)
target_include_directories(tl_test_network PUBLIC ${PROJECT_SOURCE_DIR}/client-cli/lib ${PROJECT_SOURCE_DIR}/tests/unit)
target_link_libraries(tl_test_network PUBLIC thrustline_client tl_lobby tl_reader tl_rules PkgConfig::CMOCKA)

tl_add_test(net_edits SOURCES edits.c LINK tl_test_network)
tl_add_test(inputs SOURCES inputs.c LINK tl_test_network)
tl_add_test(membership SOURCES membership.c LINK tl_test_network tl_replication)
target_include_directories(test_membership PRIVATE ${PROJECT_SOURCE_DIR}/server/replication)
tl_add_test(fan_out SOURCES fan_out.c LINK tl_test_network)
tl_add_test(mirrors SOURCES mirrors.c LINK tl_test_network)
tl_add_test(sessions SOURCES sessions.c LINK tl_test_network)
