"""A client of the server's WebSocket, as docs/protocol.md has it."""

import base64
import http.client
import struct

from stranger import wire

TEXT, BINARY, CLOSE = 1, 2, 8


class WebSocket:
    """Just enough of RFC 6455."""

    def __init__(self, raw, host, path="/socket", **headers):
        fields = {"Host": host, "Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": 13,
                  "Sec-WebSocket-Key": base64.b64encode(bytes(16)).decode(), **headers}
        lines = [f"GET {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        raw.sendall("\r\n".join(lines).encode())
        self.raw, self.stream = raw, raw.makefile("rb")
        self.status = int(self.stream.readline().split()[1])
        http.client.parse_headers(self.stream)

    def send_frame(self, data, kind=BINARY, is_last=True, size=None):
        size = len(data) if size is None else size
        length = bytes([128 | size]) if size < 126 else struct.pack("!BH", 254, size) if size < 65536 \
            else struct.pack("!BQ", 255, size)
        self.raw.sendall(bytes([128 * is_last | kind]) + length + bytes(4) + data)

    def send(self, **kind):
        self.send_frame(b"\0" + wire.ClientMessage(**kind).SerializeToString())

    def show(self, token):
        claims, _, signature = token.rpartition(".")
        self.send(ticket={"claims": claims, "signature": base64.urlsafe_b64decode(signature + "=")})

    def hello(self, **keys):
        self.send(hello={"min_version": 1, "max_version": 1, **keys})

    def frame(self):
        kind, size = self.stream.read(2)
        size = int.from_bytes(self.stream.read({126: 2, 127: 8}[size])) if size >= 126 else size
        return kind & 15, self.stream.read(size)

    def next(self, kind):
        """The next snapshot, or the next reliable message of that kind."""
        while True:
            opcode, data = self.frame()
            assert opcode != CLOSE, f"the socket closed before any {kind}"
            if opcode == BINARY and data[0] == 1 and kind == "snapshot":
                return wire.Snapshot.FromString(data[1:])
            if opcode == BINARY and data[0] != 1:
                message = wire.ServerMessage.FromString(data[1:])
                if message.WhichOneof("kind") == kind:
                    return getattr(message, kind)

    def ask(self, **query):
        self.send(question={"number": 1, "query": query})
        return self.next("reply").answer

    def close_code(self):
        while (frame := self.frame())[0] != CLOSE:
            pass
        return int.from_bytes(frame[1][:2])
