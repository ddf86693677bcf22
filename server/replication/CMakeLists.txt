tl_add_layer(tl_replication
    acknowledge.c
    aside.c
    budget.c
    catalog.c
    describe.c
    encodings.c
    exact.c
    feed.c
    frames.c
    grouping.c
    interest.c
    pace.c
    sampler.c
    shipment.c
    snapshot.c
)
target_link_libraries(tl_replication PUBLIC tl_wire tl_room)
