pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c>=1.4.1)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash>=0.8)
find_program(PROTOC_C protoc-c REQUIRED)

set(schemas
    archive
    batch
    bench
    body
    command
    game
    joint
    lagrange
    load
    lobby
    prediction
    query
    save
    scene
    state
    view
    wire
)

set(generated_dir ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_dir})
list(TRANSFORM schemas APPEND .proto OUTPUT_VARIABLE schema_files)
list(TRANSFORM schemas PREPEND ${generated_dir}/ OUTPUT_VARIABLE stems)
list(TRANSFORM stems APPEND .pb-c.c OUTPUT_VARIABLE generated_sources)
list(TRANSFORM stems APPEND .pb-c.h OUTPUT_VARIABLE generated_headers)
add_custom_command(
    OUTPUT ${generated_sources} ${generated_headers}
    COMMAND ${PROTOC_C} --c_out=${generated_dir} ${schema_files}
    DEPENDS ${schema_files}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Generating the messages")

tl_add_layer(tl_proto
    ${generated_sources}
    clock.c
    date.c
    error.c
    fields.c
    file.c
    json.c
    map.c
    memory.c
    names.c
    number.c
    script.c
    text.c
    usage.c
    writer.c
)
target_include_directories(tl_proto SYSTEM PUBLIC ${generated_dir})
target_link_libraries(tl_proto PUBLIC PkgConfig::PROTOBUF_C PRIVATE PkgConfig::XXHASH)

add_subdirectory(cli)
add_subdirectory(reader)
add_subdirectory(wire)
add_subdirectory(trust)
