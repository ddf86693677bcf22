# How a world is shown is apart from the connection, so that it can be tested without one.
add_library(tl_display STATIC
    answers.c
    grid.c
    label.c
    mechanisms.c
    scoreboard.c
    table.c
    view.c
)
target_include_directories(tl_display PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(tl_display PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(tl_display PUBLIC thrustline_client tl_proto PRIVATE m)

pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)

add_executable(thrustline
    aim.c
    ask.c
    caller.c
    drive.c
    edit.c
    events.c
    game.c
    keys.c
    load.c
    look.c
    main.c
    play.c
    prompt.c
    report.c
    rooms.c
    session.c
    shell.c
    signals.c
    words.c
)
target_link_libraries(thrustline PRIVATE tl_cli tl_display tl_load tl_reader tl_wire PkgConfig::EDIT m)
install(TARGETS thrustline)
tl_add_manual(thrustline)
