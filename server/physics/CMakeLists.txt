# What the library links beside libm, and hands on to those who link it statically. xxHash is used only as a header.
pkg_check_modules(PHYSICS_NEEDS REQUIRED IMPORTED_TARGET qhull_r>=8.0 sleef)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

set(CMAKE_C_VISIBILITY_PRESET hidden)

# Neither changes a result. The first lets sqrtf be one instruction; the second is about vectors passed between
# functions, which are all static.
set(TL_PHYSICS_OPTIONS -fno-math-errno -Wno-psabi CACHE INTERNAL "")

# Compiles the kernels for one SIMD level. Further arguments are compiler options.
function(tl_add_kernels set level lanes)
    set(sources contact_prepare contact_solve fly joint predict review solver_body table tape)
    list(TRANSFORM sources REPLACE "(.+)" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels/\\1.c")
    add_library(tl_kernels_${set} OBJECT ${sources})
    target_include_directories(tl_kernels_${set} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}
                                                         ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
    target_compile_definitions(tl_kernels_${set} PRIVATE TL_KERNEL_SET=${set} TL_KERNEL_LEVEL=${level} TL_LANES=${lanes})
    target_compile_options(tl_kernels_${set} PRIVATE ${TL_PHYSICS_OPTIONS} ${ARGN})
endfunction()

tl_add_layer(tl_physics
    collide/approach.c
    collide/boxes.c
    collide/broad.c
    collide/cast.c
    collide/clip.c
    collide/convex.c
    collide/distance.c
    collide/manifold.c
    collide/narrow.c
    collide/overlap.c
    collide/pairs.c
    collide/patches.c
    collide/query.c
    collide/ray.c
    collide/ridges.c
    collide/round.c
    collide/shape.c
    collide/skim.c
    collide/strays.c
    collide/surface.c
    collide/tree.c
    collide/triangle.c
    craft/craft.c
    craft/drag.c
    craft/push.c
    craft/rays.c
    craft/springs.c
    craft/thrust.c
    geometry/geometry.c
    geometry/heightfield.c
    geometry/hull.c
    geometry/mesh.c
    geometry/outline.c
    lagrange/aim.c
    lagrange/compile.c
    lagrange/constraints.c
    lagrange/couple.c
    lagrange/define.c
    lagrange/derive.c
    lagrange/dynamics.c
    lagrange/field.c
    lagrange/graph.c
    lagrange/integrate.c
    lagrange/landscape.c
    lagrange/mechanisms.c
    lagrange/parse.c
    lagrange/potential.c
    lagrange/pulls.c
    lagrange/spline.c
    lagrange/step.c
    lagrange/tape.c
    lagrange/terms.c
    math/array.c
    math/matrix.c
    math/slots.c
    math/sort.c
    solve/batch.c
    solve/graph.c
    solve/plan.c
    solve/solve.c
    world/activity.c
    world/body.c
    world/definition.c
    world/events.c
    world/joints.c
    world/lives.c
    world/mass.c
    world/measure.c
    world/restore.c
    world/save.c
    world/simd.c
    world/spread.c
    world/step.c
    world/world.c
)
target_compile_options(tl_physics PRIVATE ${TL_PHYSICS_OPTIONS})
target_link_libraries(tl_physics PRIVATE PkgConfig::PHYSICS_NEEDS m)

tl_add_kernels(baseline TL_SIMD_BASELINE 4)
target_sources(tl_physics PRIVATE $<TARGET_OBJECTS:tl_kernels_baseline>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    tl_add_kernels(avx2 TL_SIMD_AVX2 8 -mavx2)
    tl_add_kernels(avx512 TL_SIMD_AVX512 16 -mavx512f -mavx512vl -mavx512dq)
    target_sources(tl_physics PRIVATE $<TARGET_OBJECTS:tl_kernels_avx2> $<TARGET_OBJECTS:tl_kernels_avx512>)
endif()

add_subdirectory(package)
