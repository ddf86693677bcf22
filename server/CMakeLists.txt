pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv)

# Where thrustlined finds the scenes that ship, from its own folder.
set(scenes_from_program ../share/thrustline/scenes)

# Each folder uses only those above it, and proto/.
add_subdirectory(model)
add_subdirectory(import)
add_subdirectory(room)
add_subdirectory(replication)
add_subdirectory(net)
add_subdirectory(host)
add_subdirectory(cli)
add_subdirectory(scenes)

# Without the physics' sources, everything compiles against its header, but thrustlined cannot be linked.
if(NOT TARGET tl_physics)
    add_library(tl_physics INTERFACE)
    target_include_directories(tl_physics INTERFACE physics/include)
    set_target_properties(thrustlined PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()
