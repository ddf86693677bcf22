tl_add_layer(thrustline_client
    aim.c
    client.c
    clock.c
    connection.c
    controls.c
    edits.c
    events.c
    geometry.c
    lagrange.c
    mirror.c
    outbox.c
    queries.c
    snapshots.c
    text.c
)
target_link_libraries(thrustline_client PRIVATE tl_physics tl_reader tl_wire)
