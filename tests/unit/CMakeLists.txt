# One folder of tests for each layer.
add_subdirectory(proto)
add_subdirectory(host)
add_subdirectory(display)
add_subdirectory(wire)
add_subdirectory(net)
