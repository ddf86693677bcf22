find_file(THREE_JS three.module.js PATHS /usr/share/javascript/three REQUIRED DOC "three.js r111, of libjs-three")

# The build folder holds the page where an installation does: beside the scenes.
set(from_program ${scenes_from_program}/../viewer)
cmake_path(NORMAL_PATH from_program)
cmake_path(SET folder NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${from_program})
configure_file(${THREE_JS} ${folder}/three.js COPYONLY)
install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_BINDIR}/${from_program})

add_executable(write_schema write_schema.c)
set_target_properties(write_schema PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(write_schema PRIVATE tl_proto)
add_custom_command(OUTPUT ${folder}/schema.js COMMAND write_schema ${folder}/schema.js DEPENDS write_schema)

file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.css *.html *.js *.svg)
foreach(file IN LISTS files)
    add_custom_command(OUTPUT ${folder}/${file} DEPENDS ${file}
                       COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${folder}/${file})
endforeach()
list(TRANSFORM files PREPEND ${folder}/)
add_custom_target(viewer DEPENDS ${files} ${folder}/schema.js)
add_dependencies(thrustlined viewer)

# A copy of three.js is installed, so its license asks that its notice goes along.
set(THRUSTLINE_THREE_NOTICE /usr/share/doc/libjs-three/copyright CACHE FILEPATH "three.js's copyright notice, to install")
install(FILES ${THRUSTLINE_THREE_NOTICE} TYPE DOC RENAME LICENSE.three.txt)
