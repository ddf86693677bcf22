set(files
    arena.yaml
    cart-pole.yaml
    cliff.yaml
    crane.yaml
    dogfight.lua
    dogfight.yaml
    double-pendulum.yaml
    fleet.yaml
    helicopter.yaml
    hills.yaml
    landscape.yaml
    levels/hills.png
    levels/track.obj
    orbit.yaml
    pendulum.yaml
    pong.lua
    pong.yaml
    rocket.yaml
    track.yaml
)
foreach(file IN LISTS files)
    # The build folder holds them where an installation does, as seen from the program.
    configure_file(${file} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${scenes_from_program}/${file} COPYONLY)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_BINDIR}/${scenes_from_program}/${folder})
endforeach()
