"""The server of a soak, and the programs that reach it."""

import re
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

from harness import CLIENT, SERVER, SOURCE

UDP_PORT, HTTP_PORT = 7777, 8080
FETCH = "import sys, urllib.request as u; print(u.build_opener(u.ProxyHandler({})).open(sys.argv[1]).read().decode())"

Holdings = namedtuple("Holdings", "megabytes descriptors threads")


class Site:
    """A server with everything turned on. Its processes end with `stack`."""

    def __init__(self, stack, host, folder):
        self.stack, self.host, self.folder, self.key = stack, host, folder, folder / "key"
        subprocess.run([SERVER, "keygen", self.key], check=True)
        self.server = self.start(host, SERVER, "serve", SOURCE / "server/scenes", "--key", self.key,
                                 "--listen", f"{host.address}:{UDP_PORT}", "--http", f"{host.address}:{HTTP_PORT}",
                                 "--checkpoints", folder / "checkpoints", "--record", f"{folder}/recordings/",
                                 "--empty-for", "10s", stderr=stack.enter_context(open(folder / "log", "w")))
        assert self.server.stdout.readline().startswith("listening"), "the server did not start"

    def start(self, host, *words, stderr=subprocess.DEVNULL):
        process = self.stack.enter_context(
            subprocess.Popen(host.command(*words), stdout=subprocess.PIPE, stderr=stderr, text=True))
        self.stack.callback(process.kill)
        return process

    def client(self, *words):
        return CLIENT, "--server", f"{self.host.address}:{UDP_PORT}", *words

    def load(self, host, *options):
        return self.start(host, *self.client("load", "--json", "--quiet", "--key", self.key, *options))

    def token(self, role, room):
        return self.host.run(SERVER, "token", "--key", self.key, "--player", role, "--role", role,
                             "--room", room).strip()

    def operate(self, *words):
        return self.host.run(*self.client("--token", self.token("operator", "*"), *words))

    def metrics(self):
        page = self.host.run(sys.executable, "-c", FETCH, f"http://{self.host.address}:{HTTP_PORT}/metrics")
        return {name: float(value) for name, value in re.findall(r"^thrustline_(\S+) (\S+)$", page, re.M)}

    def holdings(self):
        process = Path(f"/proc/{self.server.pid}")
        status = dict(re.findall(r"(\w+):\s*(\d+)", (process / "status").read_text()))
        return Holdings(int(status["VmRSS"]) * 1024 / 1e6, len(list((process / "fd").iterdir())),
                        int(status["Threads"]))
