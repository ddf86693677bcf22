tl_add_layer(tl_replication
    catalog.c
    describe.c
    feed.c
    frames.c
    map.c
    pace.c
    recorder.c
    shipment.c
)
target_link_libraries(tl_replication PUBLIC tl_wire tl_room)
