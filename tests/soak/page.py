#!/usr/bin/python3
"""page.py HOST PORT TOKEN SECONDS: watches a room over WebSocket for that long, beside a request that never ends.

It then exits without a goodbye. The status is 0 if snapshots came.
"""

import socket
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from websocket import WebSocket  # noqa: E402


def main(host, port, token, seconds):
    address, end = (host, int(port)), time.monotonic() + float(seconds)
    with socket.create_connection(address, 20) as stalled, socket.create_connection(address, 20) as raw:
        stalled.sendall(b"GET / HTTP/1.1\r\n")
        page = WebSocket(raw, f"{host}:{port}")
        page.show(token)
        page.hello()
        page.next("snapshot")
        while time.monotonic() < end:
            page.next("snapshot")


if __name__ == "__main__":
    main(*sys.argv[1:])
