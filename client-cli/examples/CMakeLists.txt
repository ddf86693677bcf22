add_executable(game_loop game_loop.c)
set_target_properties(game_loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(game_loop PRIVATE client)
