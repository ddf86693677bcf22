-- What docs/rules.md gives a script.
std = "lua54"
max_line_length = 120
globals = {"on", "state"}
read_globals = {"room", "vec", "quat", "list", "checked", math = {fields = {"clamp"}}}
not_globals = {"io", "os", "debug", "package", "require", "coroutine", "load", "loadfile", "dofile", "collectgarbage"}
