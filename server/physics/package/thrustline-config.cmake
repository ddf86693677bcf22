# Each library that is installed brings its own targets.
include("${CMAKE_CURRENT_LIST_DIR}/physics.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/client.cmake" OPTIONAL)
