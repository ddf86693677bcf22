tl_add_layer(tl_archive
    archive.c
    checkpoints.c
    journal.c
    playback.c
    recording.c
    replay.c
    resume.c
    scribe.c
)
target_link_libraries(tl_archive PUBLIC tl_room PRIVATE tl_store tl_wire PkgConfig::LIBUV m)
