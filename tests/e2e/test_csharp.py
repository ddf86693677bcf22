"""The C# binding, under Mono."""

import os
import re
import runpy
import unittest

from harness import BUILD, CLIENT, FLAGS, SOURCE, Case, craft, space

BINDING = SOURCE / "client-cli/csharp"


@unittest.skipIf("sanitize" in FLAGS, "Mono cannot load a library that was built with sanitizers")
class CSharp(Case):
    def pilot(self, *words):
        self.output("mcs", "-unsafe", "-warnaserror", "-out:pilot.exe", *BINDING.glob("*.cs"),
                    SOURCE / "tests/e2e/Pilot.cs", cwd=self.folder)
        return self.output("mono", "pilot.exe", *words, cwd=self.folder,
                           env={**os.environ, "LD_LIBRARY_PATH": str(BUILD / "lib")})

    def test_the_declarations_are_those_of_the_header(self):
        self.assertEqual((BINDING / "Native.cs").read_text(), runpy.run_path(BINDING / "bind.py")["generate"](),
                         "in client-cli/csharp, run: python3 bind.py > Native.cs")

    def test_mono_lays_structs_out_as_c_does_and_finds_every_function(self):
        claims = self.pilot()
        self.assertIn("offsetof(tl_client_event, status)", claims)
        self.output("cc", "-fsyntax-only", "-I", SOURCE / "client-cli/lib/include", "-x", "c", "-",
                    input=f"#include <thrustline/client.h>\n{claims}", stdin=None)
        exported = self.output("nm", "--dynamic", "--defined-only", "-j", BUILD / "lib/libthrustline.so")
        self.assertCountEqual(re.findall(r"^// (\w+)", claims, re.M), exported.split())

    def test_a_pilot_flies_on_a_real_server(self):
        self.serve(space(craft()))
        name, error, flight, status = self.pilot(self.address).splitlines()
        self.assertEqual(name, "named")
        self.assertIn('did you mean "left"?', error)
        self.assertEqual(flight, "craft 200 TL_CLIENT_PREDICTED")  # 1,000 N on 100 kg for 0.2 s.
        self.assertEqual(status, f"1 1 True {self.output(CLIENT, '--version').split()[1]}")
