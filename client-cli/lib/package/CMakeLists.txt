# The client as others link it. The programs and the tests here link thrustline_client, whose inner names are visible.
pkg_check_modules(CLIENT_NEEDS REQUIRED libenet libprotobuf-c libsodium libxxhash qhull_r sleef yaml-0.1)

# The client, and as much of these layers as it calls, are linked into one object in which only the public names stay
# global. So a program can link the physics library too, or have names of its own that begin with tl_.
set(layers tl_model tl_physics tl_reader tl_trust tl_wire tl_proto)
list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
add_custom_command(
    OUTPUT client.o
    COMMAND ${CMAKE_LINKER} --relocatable --whole-archive $<TARGET_FILE:thrustline_client> --no-whole-archive
            --start-group ${archives} --end-group -Map client.map -o client.o
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tl_client_* client.o
    DEPENDS thrustline_client ${layers}
    VERBATIM
)
add_custom_target(tl_client_object DEPENDS client.o)

add_library(client SHARED client.o)
add_library(client_static STATIC client.o)
foreach(library IN ITEMS client client_static)
    add_dependencies(${library} tl_client_object)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME thrustline LINKER_LANGUAGE C
                                                LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                                ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/../include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_directories(${library} PRIVATE ${CLIENT_NEEDS_LIBRARY_DIRS})
    target_link_libraries(${library} PRIVATE ${CLIENT_NEEDS_LIBRARIES} m)
endforeach()
# The structs have room to grow, so a later release keeps this soname.
set_target_properties(client PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)
target_link_options(client PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions)

tl_install_library(client thrustline "A client of Thrustline's physics server" ${CLIENT_NEEDS_LDFLAGS})
