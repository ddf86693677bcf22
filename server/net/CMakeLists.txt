tl_add_layer(tl_net
    attendance.c
    bulletin.c
    controls.c
    lockstep.c
    own.c
    questions.c
    server.c
    session.c
    settings.c
    stash.c
    tally.c
)
target_link_libraries(tl_net PUBLIC tl_wire tl_room PRIVATE tl_replication)
