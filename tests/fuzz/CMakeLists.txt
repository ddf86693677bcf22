# Only the preset `fuzz` can link these. The others know them too, so that the linter finds their compile commands.
add_custom_target(fuzzers)

# The kernels parse nothing, and to instrument them fully takes longer than all the rest of the build. The fuzzers' rooms
# use the baseline's, which keep their checks on memory.
if(CMAKE_C_FLAGS MATCHES "fsanitize=fuzzer")
    foreach(set baseline avx2 avx512)
        if(TARGET tl_kernels_${set})
            target_compile_options(tl_kernels_${set} PRIVATE -fno-sanitize=all)
        endif()
    endforeach()
    target_compile_options(tl_kernels_baseline PRIVATE -fsanitize=address -fsanitize-address-outline-instrumentation)
    # That depth varies with the stack's alignment, and would steer the breeding that run.sh wants the same every time.
    set_source_files_properties(fuzz.c PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=stack-depth)
endif()

set(inputs ${CMAKE_CURRENT_BINARY_DIR}/inputs.pb-c)
add_custom_command(
    OUTPUT ${inputs}.c ${inputs}.h
    COMMAND ${PROTOC_C} --c_out=${CMAKE_CURRENT_BINARY_DIR} -I. -I${PROJECT_SOURCE_DIR}/proto inputs.proto
    DEPENDS inputs.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating the fuzzers' inputs")

add_library(tl_fuzz_inputs STATIC ${inputs}.c)
target_include_directories(tl_fuzz_inputs SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tl_fuzz_inputs PUBLIC tl_proto)

add_library(tl_fuzz STATIC calls.c fuzz.c mutate.c rooms.c stage.c transcript.c)
target_include_directories(tl_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/client-cli/lib ${PROJECT_SOURCE_DIR}/server/physics
                                           ${PROJECT_SOURCE_DIR}/tests/unit)
target_compile_definitions(tl_fuzz PUBLIC SHIPPED_SCENES="${PROJECT_SOURCE_DIR}/server/scenes"
                                          OWN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tl_fuzz PUBLIC thrustline_client tl_fuzz_inputs tl_host tl_reader tl_rules PkgConfig::CMOCKA
                                     PkgConfig::SODIUM m)
target_link_options(tl_fuzz INTERFACE -fsanitize=fuzzer)

# tl_add_fuzzer(NAME [INSIDE folder...] [LINK target...]) builds NAME.c, which may use those folders' private headers.
function(tl_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "INSIDE;LINK")
    list(TRANSFORM ARG_INSIDE PREPEND ${PROJECT_SOURCE_DIR}/)
    add_executable(fuzz_${name} ${name}.c)
    target_include_directories(fuzz_${name} PRIVATE ${ARG_INSIDE})
    target_link_libraries(fuzz_${name} PRIVATE tl_fuzz ${ARG_LINK})
    add_dependencies(fuzzers fuzz_${name})
endfunction()

tl_add_fuzzer(checkpoint LINK tl_store)
tl_add_fuzzer(client_messages)
tl_add_fuzzer(expression LINK tl_model)
tl_add_fuzzer(obj INSIDE server/import)
tl_add_fuzzer(packed_snapshots)
tl_add_fuzzer(plain_snapshots)
tl_add_fuzzer(recording LINK tl_store)
tl_add_fuzzer(rules)
tl_add_fuzzer(save)
tl_add_fuzzer(scene INSIDE server/import)
tl_add_fuzzer(server_messages)
tl_add_fuzzer(token INSIDE proto/trust)
