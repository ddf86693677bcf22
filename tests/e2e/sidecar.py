"""A stand-in for Agones' sidecar, written from the description of its REST interface."""

import json
import threading
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer

STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Sidecar(HTTPServer):
    """It holds a port from the start, and refuses connections until `start`."""

    def __init__(self, *counters):
        super().__init__(("127.0.0.1", 0), Request, bind_and_activate=False)
        self.server_bind()
        self.states, self.pings = [], 0
        self.counters = dict.fromkeys(counters, (0, 1))
        self.annotations = {"example.com/notes": "x" * 10000}

    def allocate(self):
        """All that the server can learn of an allocation."""
        self.annotations["agones.dev/last-allocated"] = datetime.now(timezone.utc).isoformat()

    def start(self, case):
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=(0.02,)).start()
        case.addCleanup(self.shutdown)


class Request(BaseHTTPRequestHandler):
    def body(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        if self.path != "/gameserver":
            return self.answer(404, {"message": "Not Found"})
        self.answer(200, {"object_meta": {"name": "thrustline", "annotations": dict(self.server.annotations)}})

    def do_POST(self):
        if self.body() != {} or self.path not in (*STATES, "/health"):
            return self.answer(400, {"message": "bad request"})
        if self.path == "/health":
            self.server.pings += 1
        else:
            self.server.states.append(STATES[self.path])
        if self.path == "/allocate":
            self.server.allocate()
        self.answer(200, {})

    def do_PATCH(self):
        name, update = self.path.removeprefix("/v1beta1/counters/"), self.body()
        if name not in self.server.counters:
            return self.answer(500, {"message": f"no counter {name}"})
        count, capacity = int(update["count"]), int(update["capacity"])
        if not 0 <= count <= capacity:
            return self.answer(500, {"message": "out of range"})
        self.server.counters[name] = count, capacity
        self.answer(200, {"name": name, "count": str(count), "capacity": str(capacity)})

    def log_message(self, *_):
        pass
