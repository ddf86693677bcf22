tl_add_layer(tl_replication
    describe.c
    feed.c
    frames.c
    recorder.c
)
target_link_libraries(tl_replication PUBLIC tl_wire tl_room)
