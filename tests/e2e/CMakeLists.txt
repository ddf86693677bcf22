# The real programs, as a user runs them. Each module is one CTest test, so that they run side by side.
foreach(topic IN ITEMS bench drive edit install lagrange library look parameters serve threads usage)
    add_test(NAME e2e_${topic} COMMAND python3 -B -m unittest -v test_${topic}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(e2e_${topic} PROPERTIES ENVIRONMENT THRUSTLINE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
