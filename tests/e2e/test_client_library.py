"""libthrustline, installed, with programs built on it away from the checkout."""

import json
import os
import re
import runpy
import shlex

from harness import BUILD, FLAGS, SOURCE, Case, craft, run, space

MANUAL = (SOURCE / "docs/client.md").read_text()
READER = runpy.run_path(SOURCE / "client-cli/csharp/bind.py")
FUNCTIONS = READER["read_functions"](READER["read_header"]())

# Joins, and then runs the statements that take the place of BODY.
PROGRAM = """
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <thrustline/client.h>

static tl_client_event next(tl_client *client, tl_client_event_kind kind)
{
    tl_client_event event;
    for (;;) {
        struct pollfd socket = {(int)tl_client_socket(client), POLLIN, 0};
        if (!tl_client_poll(client, &event))
            poll(&socket, 1, (int)(1000 * tl_client_timeout(client)) + 1);
        else if (event.kind == kind || event.kind == TL_CLIENT_FAILED)
            return event;
    }
}

int main(int argc, char **argv)
{
    tl_client_options options;
    memset(&options, 0, sizeof options);
    options.interpolate = options.predict = true;
    tl_client *client = tl_client_open(argv[argc - 1], &options);
    puts(next(client, TL_CLIENT_SNAPSHOT).text);
    BODY
    tl_client_close(client);
}
"""


def careless_calls(function):
    """Each pointer in turn is NULL, and then none. Structs are zeroed, numbers are NaN, and lists have one item."""
    def argument(parameter):
        if parameter.length or parameter.type == "double*":
            return "(double[]){NAN, NAN, NAN}"
        usual = {"tl_client*": "client", "char*": '"craft"', "double": "NAN"}
        return usual.get(parameter.type, "memset(blank, 0, sizeof blank)" if "*" in parameter.type else "1")

    arguments = [argument(parameter) for parameter in function.parameters]
    nulls = [i for i, parameter in enumerate(function.parameters) if "*" in parameter.type or parameter.length]
    ends = function.name in ("tl_client_open", "tl_client_close", "tl_client_leave", "tl_client_close_room",
                             "tl_client_finish", "tl_client_remove_by_id", "tl_client_reset_room")
    for null in nulls[:1] if ends else [*nulls, None]:
        call = f"{function.name}({', '.join('NULL' if i == null else word for i, word in enumerate(arguments))})"
        call = f"tl_client_close({call})" if function.name == "tl_client_open" else call
        yield f"fputs({json.dumps(call + chr(10))}, stderr); {call};"


class ClientLibrary(Case):
    def setUp(self):
        super().setUp()
        self.install("client")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")
        self.lib = next(self.prefix.rglob("libthrustline.a")).parent
        self.env = {**os.environ, "PKG_CONFIG_PATH": str(self.lib / "pkgconfig"), "LD_LIBRARY_PATH": str(self.lib)}

    def install(self, component, prefix="first"):
        self.output("cmake", "--install", BUILD, "--component", component, "--prefix", self.folder / prefix)

    def build(self, source, *packages, compiler="cc -std=c99"):
        (self.folder / "game.c").write_text(source)
        flags = self.output("pkg-config", "--cflags", "--libs", "thrustline", *packages, env=self.env)
        self.output(*compiler.split(), "-Wall", "-Wextra", "-Wpedantic", "-Werror", "game.c", "-o", "game",
                    *shlex.split(f"{FLAGS} {flags}"), cwd=self.folder)
        return self.folder / "game"

    def play(self, body, address=None, **options):
        game = self.build(PROGRAM.replace("BODY", body), **options)
        done = run(game, address or self.address, env=self.env)
        self.assertEqual(done.returncode, 0, done.stderr[-2000:])
        return done.stdout.strip().splitlines()

    def test_the_example_flies_a_predicted_helicopter(self):
        self.serve("helicopter")
        game = self.build((SOURCE / "client-cli/examples/game_loop.c").read_text())
        frames = [line.split() for line in self.output(game, self.address, env=self.env).splitlines()[:-1]]
        self.assertEqual(frames[-1][-1], "predicted")
        self.assertGreater(float(frames[-1][3]), float(frames[0][3]))
        self.assertRegex(self.output("readelf", "-d", game), r"\[libthrustline\.so\.1\]")

    def test_a_cpp_program_in_its_own_loop_learns_of_the_room_and_the_server(self):
        self.serve(space(craft(), history=0.5))
        terms, description = self.play("""
            tl_client_input input = tl_client_ask_status(client);
            tl_client_event event = next(client, TL_CLIENT_STATUS);
            printf("%d %u %u %g\\n", event.input == input && event.status->ticks > 0, event.status->rooms,
                   tl_client_seat_count(client), tl_client_history(client));
            puts(tl_client_describe_body(client, 1));""", compiler="c++ -std=c++11 -x c++")
        self.assertEqual(terms, "1 1 0 0.5")
        self.assertEqual([item["max_force"] for item in json.loads(description)["thrusters"]], [500, 500])

    def test_a_name_is_not_looked_up_unasked_but_localhost_needs_none(self):
        self.serve("pong")
        port = self.address.split(":")[1]
        self.assertEqual(self.play('printf("%u", tl_client_seat_count(client));', f"localhost:{port}"), ["2"])
        self.assertIn("look_up", self.output(self.folder / "game", f"ip6-localhost:{port}", env=self.env))

    def test_no_call_crashes_on_null_or_nan(self):
        self.serve(space(craft()))
        calls = "\n".join(call for function in FUNCTIONS for call in careless_calls(function))
        self.assertEqual(self.play(f"""
            static uint64_t blank[256];
            {calls}
            tl_client_ask_status(client);
            printf("%d", next(client, TL_CLIENT_STATUS).kind == TL_CLIENT_STATUS);"""), ["1"])

    def test_a_bad_list_or_number_is_refused_by_name(self):
        self.serve(space(craft()))
        culprits = {
            "tl_client_cast_ray(client, &(tl_client_path){0}, &(tl_client_filter){.layer_count = 1})": "layers",
            'tl_client_show(client, "ann", (const char *[]){"a", NULL}, 2)': "item 1",
            "tl_client_create_room(client, &(tl_client_room_options){.parameter_count = 1})": "parameters",
            "tl_client_open_batch(client, &(tl_client_batch_options){.body_count = 1})": "bodies",
            'tl_client_set_throttles(client, "craft", &(tl_client_throttle){0}, (size_t)-1, 0)': "too many",
            'tl_client_add_force(client, "craft", &(tl_client_push){.vector = {NAN}}, 1)': "finite",
        }
        errors = self.play("".join(f'puts({call} ? "sent" : tl_client_error(client));\n' for call in culprits))
        for culprit, error in zip(culprits.values(), errors, strict=True):
            self.assertIn(culprit, error)

    def test_both_static_libraries_link_into_one_program(self):
        self.install("physics", "moved")
        for path in list(self.lib.glob("*.so*")):
            path.unlink()
        source = ("#include <thrustline/client.h>\n#include <thrustline/physics.h>\n"
                  "int main(void) { void (*volatile step)(tl_world *) = tl_world_step;\n"
                  "return !step || !tl_client_version(); }\n")
        self.output(self.build(source, "thrustline-physics", "--static"))

    def test_find_package_links_either_library(self):
        (self.folder / "game.c").write_text(re.search("```c\n(.*?)```", MANUAL, re.S)[1])
        (self.folder / "CMakeLists.txt").write_text(re.search("```cmake\n(.*?)```", MANUAL, re.S)[1] + """
            add_executable(static_game game.c)
            target_link_libraries(static_game PRIVATE thrustline::client_static)""")
        self.output("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                    f"-DCMAKE_C_FLAGS={FLAGS}", cwd=self.folder)
        self.output("cmake", "--build", "build", cwd=self.folder)
        self.assertNotIn("libthrustline", self.output("readelf", "-d", self.folder / "build/static_game"))
        self.serve("helicopter")
        for name in "game", "static_game":
            self.assertEqual(self.output(self.folder / "build" / name, self.address), "heli is 5 m up.\n")

    def test_both_libraries_export_just_what_the_one_header_declares(self):
        self.assertEqual([path.name for path in (self.prefix / "include").rglob("*.h")], ["client.h"])
        for option, suffix in ("--dynamic", "so"), ("--extern-only", "a"):
            names = self.output("nm", option, "--defined-only", "-j", self.lib / f"libthrustline.{suffix}")
            self.assertCountEqual(names.split(), [function.name for function in FUNCTIONS])
