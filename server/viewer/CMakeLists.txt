find_file(THREE_JS three.module.js PATHS /usr/share/javascript/three REQUIRED DOC "three.js, of Debian's libjs-three")

# The build folder holds the page where an installation does: beside the scenes.
set(from_program ${scenes_from_program}/../viewer)
cmake_path(NORMAL_PATH from_program)
set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${from_program})
configure_file(${THREE_JS} ${folder}/three.js COPYONLY)
install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_BINDIR}/${from_program})
