add_executable(simulation
    chronicle.c
    convergence.c
    deeds.c
    disk.c
    inputs.c
    main.c
    mirrors.c
    mishaps.c
    network.c
    ownership.c
    people.c
    queues.c
    records.c
    scenes.c
    server.c
    story.c
    twins.c
)
set_target_properties(simulation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
# The checks look inside the layers, whose private headers they name from the top.
target_include_directories(simulation PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(simulation PRIVATE RULES="${CMAKE_CURRENT_SOURCE_DIR}/rules.lua")
target_link_libraries(simulation PRIVATE tl_test_network tl_archive tl_model tl_replication PkgConfig::XXHASH m)

add_test(NAME simulation COMMAND simulation 1 20)
add_test(NAME simulation_repeats COMMAND simulation --twice 21 24)
