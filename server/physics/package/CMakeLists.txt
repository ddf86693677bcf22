# The physics as others link it. The programs and the tests here link tl_physics, whose inner names are all visible.
include(CMakePackageConfigHelpers)

# An archive ignores visibility. So its objects are linked into one, in which the hidden names can be made local.
add_custom_command(
    OUTPUT physics.o
    COMMAND ${CMAKE_LINKER} --relocatable --whole-archive $<TARGET_FILE:tl_physics> -o physics.o
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden physics.o
    DEPENDS tl_physics
    VERBATIM
)
add_custom_target(tl_physics_object DEPENDS physics.o)

add_library(physics SHARED physics.o)
add_library(physics_static STATIC physics.o)
foreach(library IN ITEMS physics physics_static)
    add_dependencies(${library} tl_physics_object)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME thrustline-physics LINKER_LANGUAGE C)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_directories(${library} PRIVATE ${PHYSICS_NEEDS_LIBRARY_DIRS})
    target_link_libraries(${library} PRIVATE ${PHYSICS_NEEDS_LIBRARIES} m)
endforeach()
# Until 1.0, a minor release may add fields to the definition structs, which changes the binary interface.
set_target_properties(physics PROPERTIES VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(pkg_config_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${pkg_config_folder} OUTPUT_VARIABLE to_headers)
list(JOIN PHYSICS_NEEDS_LDFLAGS " " private_flags)
configure_file(thrustline-physics.pc.in thrustline-physics.pc @ONLY)
write_basic_package_version_file(thrustline-config-version.cmake COMPATIBILITY SameMajorVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME physics)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/thrustline)
install(TARGETS physics physics_static EXPORT physics)
install(EXPORT physics NAMESPACE thrustline:: FILE thrustline-config.cmake DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/thrustline-config-version.cmake DESTINATION ${cmake_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/thrustline-physics.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY ../include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}-physics)
