"""Lists a build's public interface, one fact a line. An addition only ever adds lines."""

import inspect
import json
import re
import urllib.request

import cffi
import thrustline
from google.protobuf import descriptor_pb2
from harness import BUILD, CLIENT, SERVER, SOURCE

# Each library's header and, without a suffix, its file.
LIBRARIES = {SOURCE / "client-cli/lib/include/thrustline/client.h": BUILD / "lib/libthrustline",
             SOURCE / "server/physics/include/thrustline/physics.h":
                 BUILD / "server/physics/package/libthrustline-physics"}

# Only the library makes these, and never in an array, so they may grow at their ends.
GROWING = {f"tl_client_{name}" for name in ("answer", "batch", "ending", "geometry", "response", "ride", "status")}

LABELED = re.compile(r"^(\w+)\{(\w+)=", re.M)

LUA_NAMES = """
function on.start()
    local names = list()
    for name, value in pairs(_G) do
        names[#names + 1] = name
        for member in pairs(type(value) == "table" and value ~= _G and name ~= "on" and value or {}) do
            names[#names + 1] = name .. "." .. member
        end
    end
    room.finish {result = names}
end
"""


def schemas(case):
    files = case.folder / "schemas.pb"
    case.output("protoc", f"-I{SOURCE / 'proto'}", f"-o{files}", *sorted((SOURCE / "proto").glob("*.proto")))
    for file in descriptor_pb2.FileDescriptorSet.FromString(files.read_bytes()).file:
        yield from schema_scope(file.package, file.message_type, file.enum_type)


def schema_scope(scope, messages, enums):
    for enum in enums:
        yield f"{scope}.{enum.name} starts with {enum.value[0].name}"  # It is the default.
        yield from (f"{scope}.{enum.name}.{value.name} = {value.number}" for value in enum.value)
    for message in messages:
        name = f"{scope}.{message.name}"
        yield name
        yield from (f"{name}.{field.name} = {schema_field(message, field)}" for field in message.field)
        yield from schema_scope(name, message.nested_type, message.enum_type)


def schema_field(message, field):
    words = [field.number, field.Label.Name(field.label)[6:].lower(),
             field.type_name[1:] or field.Type.Name(field.type)[5:].lower()]
    words += ["packed"] * field.options.packed
    words += [f"default {field.default_value!r}"] * field.HasField("default_value")
    words += [f"oneof {message.oneof_decl[field.oneof_index].name}"] if field.HasField("oneof_index") else []
    return " ".join(map(str, words))


def symbols(case, library, suffix):
    option = "--dynamic" if suffix == ".so" else "--extern-only"
    return sorted(case.output("nm", option, "--defined-only", "-j", library.with_suffix(suffix)).split())


def libraries(case):
    """Sizes and offsets are those of 64-bit Linux."""
    for name in "stdbool", "stddef", "stdint":  # cffi knows their types.
        (case.folder / f"{name}.h").touch()
    for header, library in LIBRARIES.items():
        yield re.search(r"SONAME +(\S+)", case.output("objdump", "-p", library.with_suffix(".so")))[1]
        text = case.output("cc", "-E", "-P", "-dD", "-nostdinc", "-I", case.folder, "-I", header.parents[1], header)
        yield from re.findall(r"^#define TL_\w+", text, re.M)
        ffi = cffi.FFI()
        ffi.cdef(re.sub(r"^#.*", "", text, flags=re.M))
        loaded = ffi.dlopen(str(library.with_suffix(".so")))
        yield from (f"{name} = {getattr(loaded, name)}" for name in dir(loaded) if name.startswith("TL_"))
        yield from (f"{name}: {ffi.typeof(getattr(loaded, name)).cname}" for name in symbols(case, library, ".so"))
        for name in ffi.list_types()[0]:
            yield from c_type(ffi, name)


def c_type(ffi, name):
    kind = ffi.typeof(f"{name} *")  # A function type cannot be named without the star.
    kind = kind.item if kind.kind == "pointer" else kind
    fields = kind.fields if kind.kind == "struct" else None
    yield f"{name}: {kind.kind}" + (f" of {ffi.sizeof(kind)} bytes" if fields and name not in GROWING else "")
    yield from (f"{name}.{field}: {place.type.cname} at {place.offset}" for field, place in fields or ()
                if field != "reserved")


def names(case):
    for program in SERVER, CLIENT:
        yield from options(case, program)
    yield from metrics(case)
    yield from lua_names(case)
    yield from browser_names()
    for name in thrustline.__all__:
        yield from python_names(f"python {name}", getattr(thrustline, name))


def options(case, program):
    """With how many values each takes. The server's variables follow from its options."""
    def listed(*command):
        text = case.output(program, *command, "--help")
        return {f"{name}{' _' * len(values.split())}"
                for name, values in re.findall(r"^  (--[a-z-]+)((?: [A-Z][A-Z:=,.]*(?= ))*)", text, re.M)}

    common = listed()
    yield from (f"{program.name} {option}" for option in sorted(common))
    for command in re.findall(r"^  ([a-z]+) ", case.output(program, "--help"), re.M):
        yield f"{program.name} {command}"
        yield from (f"{program.name} {command} {option}" for option in sorted(listed(command) - common))


def metrics(case):
    case.serve("pendulum", "--http", "127.0.0.1:0")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(case.server.stdout.readline().split()[-1] + "metrics") as page:
        text = page.read().decode()
    yield from (f"metric {each}" for each in re.findall(r"^# TYPE (.*)", text, re.M))
    yield from (f"metric {name} by {label}" for name, label in dict.fromkeys(LABELED.findall(text)))


def lua_names(case):
    lines = case.output(SERVER, "simulate", case.write({"rules": {"source": LUA_NAMES}}), "--ticks", 1).splitlines()
    return [f"lua {name}" for name in json.loads(lines[-1])["ending"]["result"]]


def browser_names():
    module = (SOURCE / "server/viewer/thrustline.js").read_text()
    yield from (f"browser {name}" for name in re.findall(r"^export (?:class|function) (\w+)", module, re.M))
    methods = re.findall(r"(.*)\n  (?:async )?(\w+)\(.*\) \{$", module, re.M)
    yield from (f"browser Client.{name}" for comment, name in methods
                if "@private" not in comment and name != "constructor")


def python_names(name, thing):
    yield name
    if not getattr(thing, "__module__", "").startswith("thrustline") or not callable(thing):
        return
    if not name.endswith(thing.__name__):
        yield f"{name} is {thing.__name__}"
        return
    if inspect.isclass(thing) and issubclass(thing, Exception):
        yield from (f"{name} is {base.__name__}" for base in thing.__mro__[1:-3])
        return
    parameters = {} if thing is thrustline.Body else inspect.signature(thing).parameters  # Only a Client makes one.
    for place, parameter in enumerate(parameters.values()):
        where = "by name" if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD) else f"at {place}"
        if parameter.name != "self":
            yield f"{name}({parameter.name}) {where}" + " optional" * (parameter.default is not parameter.empty)
    for member in dir(thing) if inspect.isclass(thing) else ():
        if not member.startswith("_"):
            yield from python_names(f"{name}.{member}", getattr(thing, member))


PARTS = schemas, libraries, names
