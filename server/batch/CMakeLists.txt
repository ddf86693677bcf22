tl_add_layer(tl_batch
    batch.c
    layout.c
)
target_link_libraries(tl_batch PUBLIC tl_room PRIVATE m)
