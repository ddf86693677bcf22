"""Makes a release's fixtures from today's build. ./dev freeze runs it.

The folder must hold scene.yaml with its files, pilot.py and test-only.key. All else in it is written here.
"""

import shutil
import sys
from pathlib import Path

import conversation
import interface
import recording
from harness import SERVER, Case

NOT_IN_A_SCENE = {"tl.Command.pause", "tl.Command.resume", "tl.Join.name", "tl.Join.visitor"}


def keys_of(descriptor):
    for field in descriptor.fields:
        yield field.full_name
        yield from keys_of(field.message_type) if field.message_type else ()


def keys_in(message):
    for field, value in message.ListFields():
        yield field.full_name
        if field.message_type:
            for item in value if field.label == field.LABEL_REPEATED else [value]:
                yield from keys_in(item)


class Freezer(Case):
    def __init__(self, release):
        super().__init__()
        self.release, self.scene = release, release / "scene.yaml"

    def keep(self, name, *command):
        (self.release / name).write_text(self.output(SERVER, *command))

    def converse(self, name, *options):
        shutil.copytree(self.release, self.folder, dirs_exist_ok=True)  # So that no file holds this checkout's path.
        self.serve("scene.yaml", *options)
        with conversation.Tap(self.address) as tap:
            self.output(sys.executable, self.release / "pilot.py", tap.address)
            self.wait_until(lambda: tap.to_server.is_over and not self.has_player("pia"))
        self.stop(self.server)
        conversation.write(self.release / f"{name}.conversation", tap.packets)

    def has_player(self, name):
        return name in [player["name"] for player in self.states("state")[0]["players"]]

    def freeze_rooms(self):
        record, checkpoints = self.release / "match.tlrec", self.release / "checkpoints"
        record.unlink(missing_ok=True)
        shutil.rmtree(checkpoints, ignore_errors=True)
        self.converse("real-time")
        self.converse("lockstep", "--lockstep", 1, "--record", record, "--checkpoints", checkpoints)
        self.keep("match.jsonl", "replay", record, "--every", 1000)
        self.keep("scene.jsonl", "simulate", self.scene, "--ticks", 60, "--every", 30)
        self.output(SERVER, "simulate", "scene.yaml", "--ticks", 30, "--save", self.release / "tick-30.room",
                    cwd=self.folder)
        scene = recording.read(record)[0].message.scene
        unused = set(keys_of(scene.DESCRIPTOR)) - set(keys_in(scene)) - NOT_IN_A_SCENE
        self.assertEqual(unused, set(), "scene.yaml should use these keys")

    def freeze(self):
        self.freeze_rooms()
        self.keep("token.txt", "token", "--key", self.release / "test-only.key", "--player", "Ada ✈", "--room", "final",
                  "--role", "operator", "--seat", "pilot", "--claims", '{"rank": 7}')
        for part in interface.PARTS:
            (self.release / f"{part.__name__}.txt").write_text("".join(f"{line}\n" for line in part(self)))


if __name__ == "__main__":
    freezer = Freezer(Path(sys.argv[1]).resolve())
    try:
        freezer.setUp()
        freezer.freeze()
    finally:
        freezer.doCleanups()
