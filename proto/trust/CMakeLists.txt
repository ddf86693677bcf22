pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium>=1.0.18)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.14)

# A client needs only cipher.c, dial.c and tunnel.c, which keep to standard C and libsodium.
tl_add_layer(tl_trust
    accept.c
    cipher.c
    claims.c
    dial.c
    keys.c
    mint.c
    tunnel.c
)
target_link_libraries(tl_trust PUBLIC tl_wire PRIVATE PkgConfig::SODIUM PkgConfig::JANSSON m)
