tl_add_layer(thrustline_client
    client.c
    clock.c
    connection.c
    controls.c
    edits.c
    events.c
    geometry.c
    mirror.c
    outbox.c
    queries.c
    snapshots.c
    text.c
)
target_link_libraries(thrustline_client PRIVATE tl_reader tl_wire)
