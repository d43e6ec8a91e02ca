"""Matches over several seeds, with each call checked against the true ball by a second judge."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from ._pool import blender_pool
from .figure import Figure

# For each cast: the seeds, and the seconds of each match.
RUNS = {"plain": (range(6), 240), "blindfolded": (range(2), 100), "short-sighted": (range(2), 90)}
CLOSE = 0.15  # metres from a line
_BANDS = ((1, 4), (5, 9), (10, 14), (15, 19), (20, 999))
_FAULT, _LET = 1, 2


def _played(job: tuple[str, int, float]) -> tuple[str, list[Any]]:
    import bpy
    import ivihumans
    from line_judge import judged

    cast, seed, seconds = job
    ivihumans.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    api = ivihumans.api
    match = api.add_tennis()
    api.set_tennis(change_ends=False)  # which takes time, and has no calls
    if cast != "plain":
        senses = ["HEARING"] if cast == "blindfolded" else ["SIGHT", "HEARING"]
        api.add_profile(cast, senses=senses, thoughts_per_second=24)
        api.set_sense(cast, "Hearing", distance=40)
        api.set_profile(match.second_player if cast == "blindfolded" else match.referee, cast)
    if cast == "short-sighted":
        api.set_sense(cast, "Sight", distance=9)
    balls = judged(api.simulate(seconds, seed))
    for number, ball in enumerate(balls if cast == "plain" else (), 1):
        if not ball.right:
            print(f"Seed {seed}: call {number} was wrong", file=sys.stderr)
    return cast, balls


def _share(values: list[bool]) -> float:
    return 100 * float(np.mean(values))


def _returns(balls: list[Any]) -> tuple[int, int]:
    """The first player's good serves, and how many the second one met."""
    served = [b for b in balls if b.hitters[:1] == [0] and b.verdict not in (_FAULT, _LET)]
    return len(served), sum(ball.strokes > 1 for ball in served)


def run() -> Iterator[Figure]:
    jobs = [(cast, seed, seconds) for cast, (seeds, seconds) in RUNS.items() for seed in seeds]
    balls: dict[str, list[Any]] = {cast: [] for cast in RUNS}
    with blender_pool() as pool:
        for cast, found in pool.imap_unordered(_played, jobs):
            balls[cast] += found
    plain = balls["plain"]

    rallies = np.array([ball.strokes for ball in plain if ball.verdict not in (_FAULT, _LET)])
    median = float(np.median(rallies))
    yield Figure("Rallies", len(rallies))
    yield Figure("Median rally", median, "strokes", "10 or more", median >= 10)
    yield Figure("Longest rally", int(rallies.max()), "strokes")
    for low, high in _BANDS:
        band = f"{low} to {high}" if high < 999 else f"{low} or more"
        yield Figure(
            f"Rallies of {band} strokes", int(((rallies >= low) & (rallies <= high)).sum())
        )

    right = _share([ball.right for ball in plain])
    yield Figure("Calls that ended a ball", len(plain))
    yield Figure("Those that were right", right, "%", "95% or more", right >= 95)
    lines = [line for ball in plain for line in ball.lines]
    close = [judged_well for margin, judged_well in lines if abs(margin) < CLOSE]
    yield Figure("Bounces judged in or out", len(lines))
    yield Figure("Those judged rightly", _share([judged_well for _, judged_well in lines]), "%")
    yield Figure(f"Bounces within {100 * CLOSE:g} cm of a line", len(close))
    yield Figure("Close ones judged rightly", _share(close), "%")
    control = _share([ball.right for ball in balls["short-sighted"]])
    yield Figure("Control: calls by a referee who sees 9 m", len(balls["short-sighted"]))
    yield Figure("Control: those that were right", control, "%", "under 95%", control < 95)

    for cast, who in (("plain", "a sighted"), ("blindfolded", "a blindfolded")):
        served, met = _returns(balls[cast])
        target = ("0", met == 0 < served) if cast == "blindfolded" else ()
        yield Figure(f"Good serves to {who} player", served)
        yield Figure(f"Returns by {who} player", met, "", *target)
