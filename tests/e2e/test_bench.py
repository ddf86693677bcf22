"""What `bench` reports. Nothing here depends on how fast the machine is."""

import json

from harness import SERVER, Case, cube


class Bench(Case):
    def tower(self):
        floor = {"motion": "static", "position": [0, -1, 0], "shapes": [{"box": {"size": [20, 2, 20]}}]}
        return self.write({"rate": 50, "bodies": [floor, *(cube(f"c{n}", position=[0, n + 0.5, 0]) for n in range(3))]})

    def report(self, *words):
        return json.loads(self.output(SERVER, "bench", self.tower(), "--json", *words))

    def test_counts_what_is_awake(self):
        load = self.report("--ticks", 2)["workload"]
        self.assertEqual([load[key] for key in ("bodies", "awake_bodies", "contacts", "islands", "largest_island")],
                         [4, 3, 3, 1, 3])

    def test_warmup_lets_the_scene_fall_asleep(self):
        self.assertEqual(self.report("--ticks", 1, "--warmup", 300)["workload"]["awake_bodies"], 0)

    def test_figures_agree_with_each_other(self):
        report = self.report("--ticks", 20)
        step = report["step"]
        self.assertTrue(step["p50_ms"] <= step["p99_ms"] <= step["max_ms"])
        self.assertAlmostEqual(sum(stage["mean_ms"] for stage in report["stages"]), step["mean_ms"], places=5)
        self.assertAlmostEqual(report["rooms_per_core"] * 50 * step["cpu_ms"], 1000)

    def test_text_names_each_figure(self):
        text = self.output(SERVER, "bench", self.tower(), "--ticks", 2)
        for word in ("solver", "p50", "p99", "memory", "rooms per core"):
            self.assertIn(word, text)

    def test_refuses_a_count_out_of_range(self):
        for ticks in ("0", "10000001"):
            self.assert_refused((SERVER, "bench", "arena", "--ticks", ticks), 2, ticks)
