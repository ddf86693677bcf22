cmake_minimum_required(VERSION 3.25)
project(thrustline VERSION 1.0.0 DESCRIPTION "A networked authoritative physics server" LANGUAGES C)

option(THRUSTLINE_PHYSICS_ONLY "Build only the physics library, which needs few packages" OFF)

include(CTest)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add rounds differently, and results must not depend on the CPU or the compiler.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Werror)

# A layer is one folder. Only its include/ is visible to the targets that link it, so the compiler holds the layering.
function(tl_add_layer name)
    add_library(${name} STATIC ${ARGN})
    target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                       PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

if(THRUSTLINE_PHYSICS_ONLY)
    add_subdirectory(server/physics)
else()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
    install(FILES LICENSE TYPE DOC)
    add_subdirectory(proto)
    add_subdirectory(server)
    add_subdirectory(client-cli)
    add_subdirectory(server/debian)
endif()
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
