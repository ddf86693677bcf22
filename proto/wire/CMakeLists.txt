pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet>=1.3.17)

tl_add_layer(tl_wire
    address.c
    fragments.c
    history.c
    hold.c
    interest.c
    link.c
    meter.c
    packed/body.c
    packed/coder.c
    packed/predict.c
    packed/rotation.c
    packed/slice.c
    packed/tables.c
    plain.c
    quantize.c
    reach.c
    udp.c
)
target_link_libraries(tl_wire PUBLIC tl_proto PRIVATE PkgConfig::ENET PkgConfig::XXHASH m)
set_source_files_properties(packed/predict.c packed/rotation.c PROPERTIES COMPILE_OPTIONS -fno-math-errno)
