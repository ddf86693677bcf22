"""Reads and writes a recording's file, from docs/recordings.md alone."""

import ctypes
import importlib
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass

from stranger import PROTO

START = b"\x89TLPLAY\r\n\x1a\n\0" + struct.pack("<I", 1)
HEADER = struct.Struct("<IIQQQ")
HEADING, TURNS, KEYFRAME, HASH = range(1, 5)

zstd, xxhash = ctypes.CDLL("libzstd.so.1"), ctypes.CDLL("libxxhash.so.0")
xxhash.XXH3_64bits.restype = zstd.ZSTD_compress.restype = zstd.ZSTD_decompress.restype = ctypes.c_uint64

with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["protoc", f"-I{PROTO}", f"--python_out={folder}", *PROTO.glob("*.proto")], check=True)
    sys.path.insert(0, folder)
    archive = importlib.import_module("archive_pb2")
    sys.path.remove(folder)

MESSAGES = {HEADING: archive.RunHeading, TURNS: archive.Turns, KEYFRAME: archive.Keyframe, HASH: archive.Keyframe}


@dataclass
class Chunk:
    kind: int
    run: int
    tick: int
    message: object


def checksum(data):
    return xxhash.XXH3_64bits(data, ctypes.c_size_t(len(data)))


def through(function, data, *level):
    out = ctypes.create_string_buffer(1 << 22)
    size = function(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), *level)
    return ctypes.string_at(out, size)


def read(path):
    data, at, chunks = path.read_bytes(), len(START), []
    assert data.startswith(START)
    while at < len(data):
        kind, size, run, tick, frame_sum = HEADER.unpack_from(data, at)
        frame = data[at + 40:at + 40 + size]
        assert struct.unpack_from("<Q", data, at + 32)[0] == checksum(data[at:at + 32])
        assert frame_sum == checksum(frame)
        chunks.append(Chunk(kind, run, tick, MESSAGES[kind].FromString(through(zstd.ZSTD_decompress, frame))))
        at += 40 + size
    return chunks


def write(path, chunks):
    data = START
    for chunk in chunks:
        frame = through(zstd.ZSTD_compress, chunk.message.SerializeToString(), 1)
        header = HEADER.pack(chunk.kind, len(frame), chunk.run, chunk.tick, checksum(frame))
        data += header + struct.pack("<Q", checksum(header)) + frame
    path.write_bytes(data)
