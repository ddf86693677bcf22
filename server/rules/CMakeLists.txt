pkg_check_modules(RULES_NEEDS REQUIRED IMPORTED_TARGET jansson>=2.14 sleef)
pkg_check_modules(RULES_LUA REQUIRED lua5.4>=5.4.4)
find_library(LUA_ARCHIVE liblua5.4.a HINTS ${RULES_LUA_LIBRARY_DIRS} REQUIRED)

# Three of Lua's operators have results that vary between processes, and no API replaces them. So we link a copy of the
# system's archive in which `^` calls math.c, `<` on strings ignores the locale, and `#` calls order.c.
set(lua ${CMAKE_CURRENT_BINARY_DIR}/liblua.a)
add_custom_command(
    OUTPUT ${lua}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym pow=tl_lua_power --redefine-sym strcoll=strcmp ${LUA_ARCHIVE} ${lua}
    DEPENDS ${LUA_ARCHIVE}
    COMMENT "Redirecting Lua's operators")

tl_add_layer(tl_rules
    base.c
    checked.c
    commands.c
    constants.c
    engine.c
    json.c
    limits.c
    matcher.c
    math.c
    messages.c
    order.c
    patterns.c
    spawns.c
    state.c
    strings.c
    tables.c
    vectors.c
    world.c
    wrap.c
    ${lua}
)
target_include_directories(tl_rules SYSTEM PRIVATE ${RULES_LUA_INCLUDE_DIRS})
target_link_libraries(tl_rules PUBLIC tl_room PRIVATE ${lua} PkgConfig::RULES_NEEDS PkgConfig::XXHASH m)
target_link_options(tl_rules INTERFACE LINKER:--wrap=luaH_getn)

# That copy goes into thrustlined, so Lua's license asks that its notice goes along.
set(THRUSTLINE_LUA_NOTICE /usr/share/doc/liblua5.4-dev/copyright CACHE FILEPATH "Lua's copyright notice, to install")
install(FILES ${THRUSTLINE_LUA_NOTICE} TYPE DOC RENAME LICENSE.lua.txt)
