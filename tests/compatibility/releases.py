"""The folders of fixtures, one for each release that added to a format or to the interface."""

from pathlib import Path

RELEASES = sorted(Path(__file__).resolve().parent.glob("[0-9]*"))
assert RELEASES
