# The widest kernels, compiled for the baseline, so that any machine tests them.
tl_add_kernels(sixteen TL_SIMD_AVX512 16 -O1 -DTL_FOR_TESTING)

foreach(name aim bodies collide contacts control craft determinism events expressions flight joints landscapes lives mechanisms potentials queries shapes sleep surfaces tree)
    tl_add_test(physics_${name} SOURCES test_${name}.c LINK tl_physics)
    target_include_directories(test_physics_${name} PRIVATE ${PROJECT_SOURCE_DIR}/server/physics)
endforeach()
target_link_libraries(test_physics_determinism PRIVATE tl_kernels_sixteen)
target_link_libraries(test_physics_expressions PRIVATE tl_kernels_sixteen)
