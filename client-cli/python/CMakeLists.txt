# The target `python` lays the package out in python/ of the build folder, as links. Put that folder on PYTHONPATH to use
# it. A wheel is a copy of it.
set(package ${PROJECT_BINARY_DIR}/python/thrustline)
set(native ${package}/_native)

function(tl_link original link)
    cmake_path(GET link PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${original} ${link} SYMBOLIC)
endfunction()

file(GLOB old_links ${package}/*.py)
file(REMOVE ${package}/py.typed ${old_links})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/thrustline thrustline/*.py thrustline/py.typed)
foreach(module IN LISTS modules)
    tl_link(${CMAKE_CURRENT_SOURCE_DIR}/thrustline/${module} ${package}/${module})
endforeach()
tl_link(${PROJECT_BINARY_DIR}/lib/libthrustline.so ${native}/libthrustline.so)
tl_link(${PROJECT_BINARY_DIR}/bin/thrustlined ${native}/bin/thrustlined)
tl_link(${PROJECT_BINARY_DIR}/share/thrustline/scenes ${native}/share/thrustline/scenes)
tl_link(${PROJECT_SOURCE_DIR}/LICENSE ${native}/LICENSE)
tl_link(${THRUSTLINE_LUA_NOTICE} ${native}/LICENSE.lua.txt)

# cffi reads the library's own header, preprocessed. It knows the standard types, so their headers are left empty.
foreach(name IN ITEMS stdbool stddef stdint)
    file(CONFIGURE OUTPUT empty/${name}.h CONTENT "")
endforeach()
set(header ${PROJECT_SOURCE_DIR}/client-cli/lib/include/thrustline/client.h)
add_custom_command(
    OUTPUT ${native}/client.i
    COMMAND ${CMAKE_C_COMPILER} -E -P -nostdinc -I empty ${header} -o ${native}/client.i
    DEPENDS ${header}
    VERBATIM
)
add_custom_target(python ALL DEPENDS ${native}/client.i)
add_dependencies(python client thrustlined)
