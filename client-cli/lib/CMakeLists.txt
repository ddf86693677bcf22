tl_add_layer(thrustline_client
    client.c
    clock.c
    connection.c
    controls.c
    events.c
    mirror.c
    outbox.c
    snapshots.c
)
target_link_libraries(thrustline_client PRIVATE tl_wire)
