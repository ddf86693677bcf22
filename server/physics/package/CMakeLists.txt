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
# The structs have room to grow, so a later release keeps this soname.
set_target_properties(physics PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)

# Installs the targets COMPONENT and COMPONENT_static, whose library is libNAME, with the headers beside the calling
# folder, a pkg-config file and the CMake package. Further arguments are the flags that a static link needs.
function(tl_install_library component name description)
    set(pkg_config_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${pkg_config_folder}
               OUTPUT_VARIABLE to_headers)
    list(JOIN ARGN " " private_flags)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${name}.pc @ONLY)
    write_basic_package_version_file(thrustline-config-version.cmake COMPATIBILITY SameMajorVersion)

    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ${component})
    set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/thrustline)
    install(TARGETS ${component} ${component}_static EXPORT ${component})
    install(EXPORT ${component} NAMESPACE thrustline:: DESTINATION ${cmake_folder})
    install(FILES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/thrustline-config.cmake
                  ${CMAKE_CURRENT_BINARY_DIR}/thrustline-config-version.cmake DESTINATION ${cmake_folder})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    install(DIRECTORY ../include/ TYPE INCLUDE)
    install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}-${component})
endfunction()

tl_install_library(physics thrustline-physics "Deterministic rigid-body physics" ${PHYSICS_NEEDS_LDFLAGS})
