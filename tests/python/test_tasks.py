import numpy as np

import thrustline
from common import Case, balance
from thrustline import CART_POLE, Control, Episodes, Task

SCORING = """
    function on.tick()
        state.earned = (state.earned or 0) + 2
        room.property {name = "reward", value = state.earned}
    end
    function on.message()
        room.finish {result = "done"}
    end"""


class Tasks(Case):
    def episodes(self, task, rooms=1, **options):
        return self.enterContext(Episodes(task, rooms, **options))

    def test_a_balanced_pole_lasts_until_the_time_limit(self):
        episodes = self.episodes(CART_POLE, 4)
        seen = episodes.reset(seed=1)
        self.assertEqual(len(set(seen[:, 2])), 4)
        for step in range(1, 501):
            seen, rewards, terminated, truncated = episodes.step(balance(seen))
            self.assertEqual((set(rewards), set(terminated), set(truncated)), ({1}, {False}, {step == 500}))

    def test_a_fallen_pole_starts_over_in_the_next_step_while_the_others_go_on(self):
        episodes = self.episodes(CART_POLE, 2)
        seen = episodes.reset(seed=1)
        for _ in range(100):
            seen, _, terminated, _ = episodes.step([[1], balance(seen[1])])
            if terminated.any():
                break
        self.assertEqual(terminated.tolist(), [True, False])
        seen, rewards, terminated, _ = episodes.step([[1], [0]])
        self.assertEqual((rewards.tolist(), terminated.any(), seen[0, [0, 1, 3]].tolist()), ([0, 1], False, [0, 0, 0]))

    def test_a_room_runs_the_same_alone_and_among_others_on_threads(self):
        def run(rooms, seed, **options):
            episodes = self.episodes(CART_POLE, rooms, **options)
            return np.array([episodes.reset(seed)] + [episodes.step(np.ones((rooms, 1)))[0] for _ in range(80)])

        np.testing.assert_array_equal(run(40, 10, threads=2)[:, 3], run(1, 13)[:, 0])

    def test_the_rules_give_the_reward_and_the_end(self):
        controls = [Control("craft", force=(100, 0, 0)), Control(message="stop")]
        episodes = self.episodes(Task(self.with_rules(SCORING), frame_skip=30, controls=controls), 2)
        self.assertNotIn("reward", episodes.columns)
        episodes.reset()
        seen, rewards, terminated, _ = episodes.step([[5, 0], [-0.5, 0]])
        self.assert_near(seen[:, episodes.columns.index("craft.velocity.x")], [0.5, -0.25])
        self.assertEqual((rewards.tolist(), terminated.tolist()), ([60, 60], [False, False]))
        self.assertEqual(episodes.step([[0, 0], [0, 1]])[2].tolist(), [False, True])
        self.assertEqual(episodes.batch.endings[1].result, "done")
        self.assertEqual(episodes.step([[0, 0], [0, 0]])[1].tolist(), [60, 0])

    def test_rules_that_fail_raise(self):
        episodes = self.episodes(Task(self.with_rules('function on.tick() assert(room.time() < 1, "broken") end'),
                                      frame_skip=90))
        episodes.reset()
        self.assertRaisesRegex(thrustline.RoomEnded, "broken", episodes.step, [[1]])

    def test_a_start_with_an_unknown_parameter_raises(self):
        self.assertRaisesRegex(thrustline.Error, "strat", self.episodes(CART_POLE).reset, parameters={"strat": 0})

    def test_every_shipped_scene_but_the_fleet_steps_on_a_shared_server(self):
        address = self.serve(thrustline.SCENES).address
        for scene in set(self.enterContext(self.server.lobby()).scenes()) - {"fleet"}:  # It has too many thrusters.
            with self.subTest(scene), Episodes(Task(scene), address=address) as episodes:
                episodes.reset(seed=0)
                seen = episodes.step(np.ones((1, len(episodes.batch.controls))))[0]
                self.assertEqual(np.isfinite(seen).sum(), len(episodes.columns))

    def test_mistakes_in_a_task_are_named(self):
        for cause, task in [("did you mean 'cart-pole.lean'", Task("cart-pole", lambda seen, _: seen["cartpole.lean"])),
                            ("reward must give one value", Task("cart-pole", lambda seen, _: seen.values)),
                            ("terminated must give", Task("cart-pole", terminated=lambda seen: None))]:
            episodes = self.episodes(task, 2)
            self.assertRaisesRegex(thrustline.BadInput, "call reset", episodes.step, [[0], [0]])
            episodes.reset()
            self.assertRaisesRegex(thrustline.BadInput, cause, episodes.step, [[0], [0]])
