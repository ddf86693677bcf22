foreach(scene IN ITEMS arena cliff helicopter pong)
    # The build folder holds them where an installation does, as seen from the program.
    configure_file(${scene}.yaml ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${scenes_from_program}/${scene}.yaml COPYONLY)
    install(FILES ${scene}.yaml DESTINATION ${CMAKE_INSTALL_BINDIR}/${scenes_from_program})
endforeach()
