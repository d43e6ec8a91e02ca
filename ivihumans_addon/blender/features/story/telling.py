"""Simulating a story to its end, and asking a take what was told."""

from collections.abc import Generator
from math import ceil
from typing import NamedTuple

import bpy

from ....core.problems import AuthoringError
from ....core.story.journal import table_of
from ....core.take import Take
from ...base.progress import finished
from ...base.units import timeline
from ...pipeline.runs.run import Run
from .reading import read_play, require_lines
from .settings import story_settings
from .viewer import director_of

_LONGEST_STORY = 3600.0  # seconds
_WALK = 60.0  # seconds allowed for each scene and each clause that has a place
_CURTAIN = 1.0  # seconds after the last line


class SceneStart(NamedTuple):
    time: float  # seconds from the first frame
    scene: str
    camera: str  # the last that a scene has named, or ""


class Reference(NamedTuple):
    start: float  # seconds: the first of its words
    end: float  # when the arm starts to come down
    speaker: str
    object: str


def simulate_story(seed: int | None = None) -> Take:
    """Simulate until the story is over, and end the scene's frames there."""
    return finished(telling(seed))


def telling(seed: int | None = None) -> Generator[float, None, Take]:
    """`simulate_story`, yielding the share of the clauses that have begun."""
    context = bpy.context
    scene, clock = context.scene, timeline(context.scene)
    play, frames = read_play(scene), [each.frame for each in story_settings(scene).questions]
    require_lines(play)
    clauses = [clause for unit in play.clauses.values() for clause in unit]
    units = (*play.story.scenes, *(unit for _, unit in play.story.units()))
    asked = clock.time(max(frames, default=clock.frame_start))
    seconds = sum(c.seconds + c.pause + _WALK * bool(c.gestures or c.place) for c in clauses)
    seconds += max(asked, 0) + sum(_WALK + (unit.stay or 0) for unit in units) + _WALK
    run = Run(context, min(seconds, _LONGEST_STORY), seed)
    try:
        simulation, director = run.simulation, director_of(run)
        assert director
        last_busy, begun = max(asked, 0.0), set[int]()
        while simulation.time < last_busy + _CURTAIN:
            if simulation.finished:
                raise AuthoringError(
                    f"The story is still going on after {simulation.time:.0f} s. "
                    "If it loops, set the End Frame and press Simulate."
                )
            yield len(begun) / len(clauses)
            run.step(context)
            if clause := director.delivery.clause:
                begun.add(id(clause))
            if not director.manager.finished:
                last_busy = max(last_busy, simulation.time)
    finally:
        run.close()
    take = run.keep(scene)
    story_settings(scene).mistakes.clear()
    scene.frame_end = clock.frame_start + ceil(take.seconds * clock.fps - 0.5) - 1
    return take


def scenes_of(take: Take) -> list[SceneStart]:
    """The scenes that a take played, in order."""
    return [SceneStart(*row) for row in table_of(take, "scenes").tolist()]


def references_of(take: Take) -> list[Reference]:
    """When a speaker pointed at what."""
    names = dict(zip(take.ids, take.names, strict=True))
    rows = table_of(take, "references").tolist()
    return [Reference(start, end, names.get(who, ""), what) for start, end, who, what in rows]
