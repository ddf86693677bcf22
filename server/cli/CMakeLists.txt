add_executable(thrustlined
    bench.c
    bench_text.c
    check.c
    csv.c
    launch.c
    main.c
    progress.c
    refusals.c
    saves.c
    scenes.c
    serve.c
    simulate.c
)
target_link_libraries(thrustlined PRIVATE tl_cli tl_host tl_import tl_room tl_store PkgConfig::LIBUV)
install(TARGETS thrustlined)
