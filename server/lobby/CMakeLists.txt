tl_add_layer(tl_lobby
    admission.c
    batches.c
    figures.c
    guests.c
    halls.c
    listener.c
    loading.c
    lobby.c
    mail.c
    playback.c
    records.c
    requests.c
    schedule.c
    status.c
    turns.c
)
target_link_libraries(tl_lobby PUBLIC tl_net tl_room tl_trust tl_wire PRIVATE tl_batch m)
