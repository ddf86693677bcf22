"""Nothing that a release offered has been removed or changed."""

import interface
from harness import Case
from releases import RELEASES


class Interface(Case):
    def assert_kept(self, part):
        today = set(part(self))
        for release in RELEASES:
            frozen = (release / f"{part.__name__}.txt").read_text().splitlines()
            self.assertGreater(len(frozen), 100)
            lost = [line for line in frozen if line not in today]
            self.assertFalse(lost, "\n".join([f"\nrelease {release.name} promised these:", *lost]))

    def test_the_schemas_keep_their_fields_numbers_types_defaults_and_enum_values(self):
        self.assert_kept(interface.schemas)

    def test_the_libraries_keep_their_sonames_functions_layouts_and_enum_values(self):
        self.assert_kept(interface.libraries)

    def test_options_metrics_and_the_names_in_lua_python_and_the_browser_are_kept(self):
        self.assert_kept(interface.names)

    def test_shared_and_static_libraries_export_the_same_prefixed_names(self):
        client, physics = interface.LIBRARIES.values()
        for library, pattern in (client, "^tl_client_"), (physics, "^tl_(?!client_)"):
            shared = interface.symbols(self, library, ".so")
            self.assertEqual(interface.symbols(self, library, ".a"), shared)
            for name in shared:
                self.assertRegex(name, pattern)
