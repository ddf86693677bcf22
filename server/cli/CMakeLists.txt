add_executable(thrustlined
    bench.c
    bench_text.c
    check.c
    csv.c
    health.c
    http.c
    keygen.c
    launch.c
    main.c
    printer.c
    progress.c
    remarks.c
    replay.c
    saves.c
    scenes.c
    screening.c
    serve.c
    service.c
    simulate.c
    token.c
)
target_link_libraries(thrustlined PRIVATE tl_cli tl_host tl_import tl_ops tl_room tl_rules tl_store tl_trust)
install(TARGETS thrustlined)
tl_add_manual(thrustlined)
