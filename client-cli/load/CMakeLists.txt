pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4)

tl_add_layer(tl_load
    bot.c
    checks.c
    crowd.c
    figures.c
    histogram.c
    html.c
    pattern.c
    pilot.c
    plot.c
    relay.c
    remote.c
    requirements.c
    roster.c
    run.c
    scout.c
    script.c
    script_client.c
    script_values.c
    search.c
    sightings.c
    summary.c
    usher.c
    venue.c
)
# Its clients are the library's connections, on links of its own.
target_include_directories(tl_load PRIVATE ../lib)
target_link_libraries(tl_load PUBLIC thrustline_client tl_trust tl_wire
                              PRIVATE PkgConfig::JANSSON PkgConfig::LUA PkgConfig::XXHASH m)
install(DIRECTORY scripts/ DESTINATION ${CMAKE_INSTALL_DATADIR}/thrustline/load)
