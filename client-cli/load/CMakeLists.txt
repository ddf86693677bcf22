tl_add_layer(tl_load
    bot.c
    crowd.c
    figures.c
    histogram.c
    html.c
    pattern.c
    plot.c
    relay.c
    remote.c
    requirements.c
    roster.c
    run.c
    scout.c
    search.c
    summary.c
)
# Its clients are the library's connections, on links of its own.
target_include_directories(tl_load PRIVATE ../lib)
target_link_libraries(tl_load PUBLIC tl_wire PRIVATE thrustline_client PkgConfig::XXHASH m)
