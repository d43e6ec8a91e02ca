"""The random walk. WALK_SEED and WALK_STEPS choose another; steps.txt in the output lists it."""

import os
from contextlib import closing

from random_walk import begin, take_steps


def story(window):
    walk = yield from begin(window)
    seed, steps = int(os.environ.get("WALK_SEED", 0)), int(os.environ.get("WALK_STEPS", 250))
    with closing(walk.peers):
        yield from take_steps(walk, seed, steps)
    yield from window.screenshot("end")
    print(walk.report())
    assert not walk.faults
