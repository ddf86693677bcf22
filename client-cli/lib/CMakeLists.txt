tl_add_layer(thrustline_client
    aim.c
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
    mirror.c
    outbox.c
    players.c
    properties.c
    queries.c
    roster.c
    sheets.c
    snapshots.c
    text.c
)
target_link_libraries(thrustline_client PRIVATE tl_physics tl_reader tl_trust tl_wire)

add_subdirectory(package)
