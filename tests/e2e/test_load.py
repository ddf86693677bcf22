"""`thrustline load`, against a real server. Nothing here depends on how fast the machine is."""

import json
import re
import signal
import subprocess
from html.parser import HTMLParser

from harness import Case, craft, cube, rock, run, space


def yard(**keys):
    return space(cube("crate", position=[0, 0, -20]), craft(), rock(), **keys)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


class Load(Case):
    def load(self, *words, status=0):
        done = run(*self.command("load", "--json", *words))
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def test_clients_fly_what_there_is_and_the_rest_watch(self):
        self.serve(yard())
        report = self.load("--clients", 70, "--for", "1s", "--decode", "10%")
        self.assertEqual([report[key] for key in ("clients", "flying_clients", "decoding_clients")], [70, 2, 7])
        self.assertEqual(report["failures"]["total"], 0, report["notes"])
        self.assertIn("2 named dynamic bodies for 70", " ".join(report["notes"]))
        for key in ("ticks_per_second", "snapshots_per_second", "received_bytes_per_second", "compared_states"):
            self.assertGreater(report[key], 0, key)
        self.assertTrue(0 < report["input_latency_ms"]["p50"] <= report["input_latency_ms"]["p99"])
        self.assertEqual(report["server"]["tick_ms"]["count"], report["server"]["ticks"])
        self.assertGreater(self.body("craft")["position"][2], 0)
        self.assertNotEqual(self.body("crate")["position"], [0, 0, -20])
        self.output(*self.command("throttle", "craft", "left=1", "--for", "50ms"))  # It is free again.

    def test_a_bad_network_delays_inputs_and_loses_snapshots(self):
        self.serve(yard())
        report = self.load("--clients", 20, "--for", "1s", "--loss", "10%", "--delay", "50ms", "--jitter", "10ms")
        self.assertGreaterEqual(report["clients"], 18)  # A handshake can be unlucky.
        self.assertGreater(report["input_latency_ms"]["p50"], 2 * 50)
        self.assertGreater(report["join_ms"]["p50"], 4 * 50)  # The transport's handshake, and then ours.
        self.assertLess(report["snapshots_per_second"], 0.95 * 60)
        self.assertEqual(report["failures"]["mismatched"] + report["failures"]["undecodable"], 0)

    def test_a_newcomer_takes_over_from_each_that_leaves(self):
        self.serve("arena")
        report = self.load("--clients", 10, "--for", "1s", "--churn", 10, "--radius", 30, "--decode", 0.5)
        self.assertEqual((report["clients"], report["flying_clients"], report["failures"]["total"]), (10, 10, 0))
        self.assertGreater(report["leaves"], 0)
        self.assertGreater(report["join_ms"]["count"], 10)

    def test_a_client_whose_body_is_held_takes_a_spare_one(self):
        self.serve(yard())
        self.start(*self.command("throttle", "craft", "left=1", "right=1", "--for", "1m"), stdout=subprocess.DEVNULL)
        self.wait_until(lambda: self.body("craft")["position"][2] > 0)
        report = self.load("--clients", 1, "--for", "1s")
        self.assertEqual(report["flying_clients"], 1)
        self.assertGreater(report["failures"]["refused"], 0)
        self.assertNotEqual(self.body("crate")["position"], [0, 0, -20])

    def test_a_missed_requirement_is_status_3(self):
        self.serve(yard())
        report = self.load("--clients", 2, "--for", "500ms", "--require", "clients == 2",
                           "--require", "input_latency_ms.p99<0.001", status=3)
        self.assertEqual([verdict["met"] for verdict in report["requirements"]], [True, False])

    def test_the_search_finds_where_a_server_is_full(self):
        self.serve("arena", "--max-players", 6)
        report = self.load("--clients", 8, "--for", "100ms")
        self.assertEqual((report["clients"], report["failures"]["full"]), (5, 3))  # The scout has one place.
        report = self.load("--find-max", "--clients", 8, "--for", "100ms", "--require", "clients > 0")
        self.assertEqual((report["max_clients"], report["clients"]), (5, 5))
        self.assertEqual([trial["clients"] for trial in report["trials"]], [8, 4, 6, 5])

    def test_the_page_has_plots_and_shows_names_as_text(self):
        name = "<script>x</script>"
        self.serve(space(cube(name), limits={"force": 1}))
        path = self.folder / "report.html"
        summary = self.output(*self.command("load", "--clients", 1, "--for", "1s", "--html", path))
        self.assertIn("Input latency", summary)
        page = Page(path)
        self.assertIn("svg", page.tags)
        self.assertFalse({"script", "link", "img"} & set(page.tags))
        self.assertIn(name, page.text)

    def start_long_run(self):
        tester = self.start(*self.command("load", "--clients", 3, "--for", "1h", "--json"), stderr=subprocess.PIPE)
        while re.search("ramp|fetching", tester.stderr.readline()):
            pass
        return tester

    def test_an_interrupted_run_still_reports(self):
        self.serve(yard())
        tester = self.start_long_run()
        tester.send_signal(signal.SIGINT)
        self.assertEqual(json.loads(tester.stdout.read())["clients"], 3)
        self.assertEqual(tester.wait(), -signal.SIGINT)

    def test_losing_the_server_is_a_failure(self):
        self.serve(yard())
        tester = self.start_long_run()
        self.stop(self.server)
        self.assertIn("clients", json.loads(tester.stdout.read()))
        self.assertEqual(tester.wait(), 1)
        self.assertIn(self.address, tester.stderr.read())

    def test_bad_options_are_refused_before_the_run(self):
        self.serve(yard())
        self.assert_refused(self.command("load", "--for", "1s"), 2, "--clients")
        self.assert_refused(self.command("load", "--clients", 1), 2, "--for")
        usual = self.command("load", "--clients", 1, "--for", "1h")
        for option, value in [("--clients", "0"), ("--clients", "4294967297"), ("--loss", "5"), ("--decode", "101%"),
                              ("--radius", "-1"), ("--budget", "100"), ("--delay", "20"), ("--input-rate", "0"),
                              ("--churn", "-1"), ("--require", "latency")]:
            with self.subTest(option):
                self.assert_refused([*usual, option, value], 2, option, value)
        self.assert_refused([*usual, "--html", self.folder / "none" / "report.html"], 1, "report.html")
