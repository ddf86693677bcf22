tl_add_layer(thrustline_client
    aim.c
    batch.c
    client.c
    clock.c
    connection.c
    controls.c
    decoder.c
    edits.c
    events.c
    game.c
    geometry.c
    greeting.c
    lagrange.c
    lobby.c
    lockstep.c
    mirror.c
    outbox.c
    players.c
    properties.c
    queries.c
    roster.c
    sheets.c
    snapshots.c
    status.c
    text.c
)
target_link_libraries(thrustline_client PRIVATE tl_physics tl_reader tl_trust tl_wire)
set_source_files_properties(status.c PROPERTIES COMPILE_DEFINITIONS TL_VERSION="${PROJECT_VERSION}")

add_subdirectory(package)
