add_executable(thrustlined
    check.c
    csv.c
    launch.c
    main.c
    progress.c
    saves.c
    scenes.c
    serve.c
    simulate.c
)
target_link_libraries(thrustlined PRIVATE tl_cli tl_host tl_import tl_room tl_store PkgConfig::LIBUV)
install(TARGETS thrustlined)
