"""Headless Chromium, driven through ChromeDriver's WebDriver protocol."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess

FLAGS = ["--headless", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--remote-debugging-pipe",  # A port would need the name localhost, which a bare chroot lacks.
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
         "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]  # WebGL without a GPU.


class Browser:
    def __init__(self, width=900, height=500, scale=0.25):
        """Few pixels keep software rendering quick."""
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                       encoding="utf-8")
        self.port = next(int(found[1]) for line in self.driver.stdout
                         if (found := re.search(r"successfully on port (\d+)", line)))
        self.session = ""
        options = {"binary": shutil.which("chromium"), "args": FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        try:
            self.session = "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]
            self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride",
                      params={"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False})
        except BaseException:
            self.close()
            raise

    def close(self):
        with self.driver:
            try:
                if self.session:
                    self.call("", "DELETE")
            finally:
                self.driver.terminate()

    def call(self, path, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, f"/session{self.session}{path}", json.dumps(body) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value["message"]
        return value

    def open(self, url):
        self.call("/url", url="about:blank")
        self.call("/url", url=url)

    def run(self, script, *arguments):
        """The script is the body of an async function."""
        return self.call("/execute/sync", script=f"return (async () => {{ {script} }})()", args=arguments)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def click(self, x, y):
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0},
                 {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.call("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": moves}])

    def press_button(self, label):
        """False if the page has none that begins so."""
        return self.run("""const button = [...document.querySelectorAll("button")]
                               .find(each => each.offsetParent && each.textContent.startsWith(arguments[0]));
                           button?.click();
                           return Boolean(button)""", label)

    def key(self, key, is_down):
        action = {"type": "keyDown" if is_down else "keyUp", "value": key}
        self.call("/actions", actions=[{"type": "key", "id": "keyboard", "actions": [action]}])

    def errors(self):
        """Those on the console since the last call."""
        return [entry["message"] for entry in self.call("/se/log", type="browser") if entry["level"] == "SEVERE"]

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot", "GET"))
