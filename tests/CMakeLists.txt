add_subdirectory(library)
if(THRUSTLINE_PHYSICS_ONLY)
    return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# tl_add_test(NAME SOURCES file... LINK target...) builds one cmocka program and registers it with CTest.
function(tl_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
    add_executable(test_${name} ${ARG_SOURCES})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    target_link_libraries(test_${name} PRIVATE ${ARG_LINK} PkgConfig::CMOCKA m)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(unit)
add_subdirectory(e2e)
add_subdirectory(python)
add_subdirectory(compatibility)
add_subdirectory(bench)
add_subdirectory(simulation)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
