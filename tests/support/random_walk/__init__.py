"""A seeded random walk in the window, over all our operators and what authors do to a file.

Each step draws from a stream of its own, and a run is stepped by keys or played to its end, so the
same seed takes the same steps on any machine.
"""

from functools import partial
from random import Random

from . import file_moves
from .beginning import begin
from .pressing import press_one

__all__ = ["begin", "take_steps"]

_OURS = 0.62  # of the steps
_BOUT = 40  # steps


def take_steps(walk, seed, count):
    moves, weights = zip(*file_moves.MOVES.items(), strict=True)
    for number in range(1, count + 1):
        walk.random = Random(f"{seed} {number}")
        move = walk.random.choices(moves, weights)[0]
        if number % _BOUT == 0:  # lest the set grow without end, or be deleted
            move = file_moves.start_afresh
        elif number % _BOUT in (1, 11) and not walk.running():  # while it can still be simulated
            move = partial(press_one, name=walk.random.choice(["simulate"] * 2 + ["host_world"]))
        elif not walk.scene.objects and walk.random.random() < 0.3:
            move = file_moves.another_scene
        elif walk.random.random() < _OURS:
            move = press_one
        yield from walk.step(number, move)
