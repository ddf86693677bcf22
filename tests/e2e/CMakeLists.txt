# The system's own Python sees the distribution's packages, which one earlier on the PATH may not.
find_program(TL_TEST_PYTHON python3 HINTS /usr/bin DOC "A Python 3.11 with the modules enet, nacl and google.protobuf")

# The real programs, as a user runs them. Each module is one CTest test, so that they run side by side.
foreach(topic IN ITEMS bench checkpoints client_library csharp drive edit games install lagrange
                       library limits load load_games look manual ops ordinary_files parameters
                       recordings rooms rules serve shell stranger threads trust usage viewer web)
    add_test(NAME e2e_${topic} COMMAND ${TL_TEST_PYTHON} -B -m unittest -v test_${topic}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(e2e_${topic} PROPERTIES ENVIRONMENT THRUSTLINE_BUILD=${PROJECT_BINARY_DIR})
endforeach()

add_executable(bot bot.c)
set_target_properties(bot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(bot PRIVATE thrustline_client m)
