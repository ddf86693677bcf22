# Every build must accept what each release left in its folder here. docs/compatibility.md tells how to add one.
set(environment THRUSTLINE_BUILD=${PROJECT_BINARY_DIR} ${python_sanitizer_environment}
                PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/e2e)
foreach(topic IN ITEMS conversations files interface)
    add_test(NAME compatibility_${topic} COMMAND ${TL_TEST_PYTHON} -B -m unittest -v test_${topic}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(compatibility_${topic} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

tl_add_test(compatibility_tokens SOURCES tokens.c LINK tl_trust)
set_tests_properties(compatibility_tokens PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/1.0)
