add_subdirectory(lib)
add_subdirectory(load)
add_subdirectory(cli)
add_subdirectory(examples)
