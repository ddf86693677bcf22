# These need nothing but the physics, so that they also build with a cross compiler.
add_library(tl_everything STATIC everything.c)
target_include_directories(tl_everything PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tl_everything PUBLIC tl_physics)

add_executable(fingerprint fingerprint.c)
set_target_properties(fingerprint PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(fingerprint PRIVATE tl_everything)
add_test(NAME fingerprint COMMAND fingerprint)
