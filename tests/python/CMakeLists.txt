set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/client-cli/python/examples)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=address")
    # Python itself is not instrumented, and does not free all that it holds.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(sanitizer LD_PRELOAD=${asan} ASAN_OPTIONS=exitcode=99:detect_leaks=0)
    list(APPEND environment ${sanitizer})
    set(python_sanitizer_environment ${sanitizer} PARENT_SCOPE)
endif()

foreach(topic IN ITEMS bad_input client examples lifetime playback tasks)
    add_test(NAME python_${topic} COMMAND ${TL_TEST_PYTHON} -B -m unittest -v test_${topic}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(python_${topic} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

add_test(NAME python_gymnasium COMMAND ./with-gymnasium.sh -B -m unittest -v test_gymnasium
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python_gymnasium PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
