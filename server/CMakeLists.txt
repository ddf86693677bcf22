pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET GLOBAL libuv>=1.44)

# Where thrustlined finds the scenes that ship, from its own folder.
set(scenes_from_program ../share/thrustline/scenes)

# Each folder uses only those above it, and proto/.
add_subdirectory(physics)
add_subdirectory(model)
add_subdirectory(import)
add_subdirectory(room)
add_subdirectory(rules)
add_subdirectory(batch)
add_subdirectory(store)
add_subdirectory(archive)
add_subdirectory(replication)
add_subdirectory(net)
add_subdirectory(lobby)
add_subdirectory(web)
add_subdirectory(host)
add_subdirectory(ops)
add_subdirectory(cli)
add_subdirectory(scenes)
add_subdirectory(viewer)
