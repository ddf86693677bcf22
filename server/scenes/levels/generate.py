#!/usr/bin/env python3
"""Writes track.obj and hills.png beside this file."""

import math
import struct
import zlib
from pathlib import Path

SEGMENTS = 64
SAMPLES = 65


def track() -> str:
    """A profile of (radius, height), turned about y: a flat infield, a bank that steepens, and a wall."""
    rings = [(24, 0), (30, 0.4), (36, 1.6), (42, 3.6), (48, 6.4), (48, 10), (48, 12)]
    bands = ["bank"] * 4 + ["wall", "banner-deco"]
    angles = [2 * math.pi * i / SEGMENTS for i in range(SEGMENTS)]
    lines = ["# Written by generate.py."]
    lines += [f"v {r * math.sin(a):.3f} {y} {r * math.cos(a):.3f}" for r, y in rings for a in angles]
    lines += ["o infield", "f " + " ".join(str(i + 1) for i in range(SEGMENTS))]
    for ring, name in enumerate(bands):
        lines.append(f"o {name}")
        for i in range(SEGMENTS):
            here, ahead = (ring * SEGMENTS + j % SEGMENTS + 1 for j in (i, i + 1))
            lines.append(f"f {here} {here + SEGMENTS} {ahead + SEGMENTS} {ahead}")
    return "\n".join(lines) + "\n"


def hill_height(column: int, row: int) -> int:
    """A valley with knolls on its sides, from 0 at the center to 65535 at most."""
    x, z = (2 * i / (SAMPLES - 1) - 1 for i in (column, row))
    valley = 1 - math.exp(-1.2 * (x * x + z * z))
    return round(65535 * valley * (0.92 + 0.08 * math.sin(8 * x) * math.sin(7 * z + 1)))


def hills() -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (struct.pack(f">x{SAMPLES}H", *(hill_height(c, r) for c in range(SAMPLES))) for r in range(SAMPLES))
    header = chunk(b"IHDR", struct.pack(">IIB4x", SAMPLES, SAMPLES, 16))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(b"".join(rows))) + chunk(b"IEND", b"")


if __name__ == "__main__":
    Path(__file__).with_name("track.obj").write_text(track())
    Path(__file__).with_name("hills.png").write_bytes(hills())
