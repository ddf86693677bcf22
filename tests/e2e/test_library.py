"""The physics library, installed alone, and the program in docs/library.md built on it away from the checkout."""

import os
import re
import shlex

from harness import BUILD, FLAGS, SOURCE, Case

MANUAL = (SOURCE / "docs/library.md").read_text()
FALLEN = f"After a second, the ball is at {10 - 9.81 / 2:.3f} m.\n"


def listing(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.S)[1]


class Library(Case):
    def setUp(self):
        super().setUp()
        self.output("cmake", "--install", BUILD, "--component", "physics", "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")
        self.lib = next(self.prefix.rglob("libthrustline-physics.a")).parent
        (self.folder / "drop.c").write_text(listing("c"))

    def with_cmake(self, lists):
        (self.folder / "CMakeLists.txt").write_text(lists)
        self.output("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                    f"-DCMAKE_C_FLAGS={FLAGS}", cwd=self.folder)
        self.output("cmake", "--build", "build", cwd=self.folder)
        return self.output(self.folder / "build/drop")

    def with_pkg_config(self, compiler, *options):
        env = {**os.environ, "PKG_CONFIG_PATH": str(self.lib / "pkgconfig"), "LD_LIBRARY_PATH": str(self.lib)}
        flags = self.output("pkg-config", "--cflags", "--libs", *options, "thrustline-physics", env=env)
        self.output(*compiler.split(), "-Wall", "-Wextra", "-Wpedantic", "-Werror", "drop.c", "-o", "drop",
                    *shlex.split(f"{FLAGS} {flags}"), cwd=self.folder)
        return self.output(self.folder / "drop", env=env)

    def remove_the_shared_library(self):
        for path in list(self.lib.glob("*.so*")):
            path.unlink()

    def test_find_package_links_the_shared_library_by_its_soname(self):
        self.assertEqual(self.with_cmake(listing("cmake")), FALLEN)
        self.assertRegex(self.output("readelf", "-d", self.folder / "build/drop"), r"libthrustline-physics\.so\.\d")

    def test_find_package_links_the_static_library(self):
        self.assertEqual(self.with_cmake(listing("cmake").replace("::physics", "::physics_static")), FALLEN)
        self.assertNotIn("libthrustline", self.output("readelf", "-d", self.folder / "build/drop"))

    def test_pkg_config_links_either_library(self):
        self.assertIn(FALLEN.strip(), MANUAL)
        self.assertEqual(self.with_pkg_config("cc -std=c99"), FALLEN)
        self.remove_the_shared_library()
        self.assertEqual(self.with_pkg_config("cc -std=c99", "--static"), FALLEN)

    def test_the_program_is_also_cpp(self):
        self.assertEqual(self.with_pkg_config("c++ -std=c++11 -x c++"), FALLEN)

    def test_both_libraries_export_just_what_the_headers_declare(self):
        headers = "".join(path.read_text() for path in (self.prefix / "include").rglob("*.h"))
        declared = set(re.findall(r"^(?!typedef)\w[\w *]*?\b(tl_\w+)\(", headers, re.M))
        self.assertIn("tl_world_step", declared)
        for option, suffix in ("--dynamic", "so"), ("--extern-only", "a"):
            names = self.output("nm", option, "--defined-only", "-j", self.lib / f"libthrustline-physics.{suffix}")
            self.assertEqual(set(names.split()), declared)

    def test_nothing_of_the_programs_is_installed(self):
        self.assertFalse((self.prefix / "bin").exists())
        self.assertFalse((self.prefix / "share/thrustline").exists())
