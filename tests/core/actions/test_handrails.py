"""Holding handrails, on flights whose rails are known."""

from functools import partial

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.action import Action, State
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.behaviour.handrails import Handrails, habits_of
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.heights import solids_near
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import Physique
from ivihumans.ivihumans_addon.core.motion.skeleton import skeleton_of
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from solids import Set, box_mesh
from walks import point, scenario_of

RUN, RAIL_Y = 4.06, -1.4  # metres


def flight(grade, rail=True, wall=False):
    """Up along +X and 3 m wide, with a rail 0.9 m over it. It is a ramp unless it is steep."""
    built, top = Set(Footing.WALKABLE), grade * RUN
    built.floor((-4, -1.5), (0, 1.5))
    built.box((RUN, -1.5, 0), (RUN + 4, 1.5, top))
    if grade > 0.3:
        built.stairs(0, -1.5, 1.5, 14, 0.29 * grade, 0.29)
    else:
        corners = [(0, -1.5, 0), (RUN, -1.5, top), (RUN, 1.5, top), (0, 1.5, 0)]
        built.mesh(corners, [(0, 1, 2, 3)])
    vertices, faces = box_mesh((-0.3, RAIL_Y - 0.02, 0.86), (RUN, RAIL_Y + 0.02, 0.9))
    if rail:
        sloped = [(x, y, z + grade * (x + 0.2)) for x, y, z in vertices]
        built.mesh(sloped, faces, footing=Footing.OBSTACLE)
    if wall:
        built.box((-1, -0.8, 0), (RUN, -0.7, 6), footing=Footing.OBSTACLE)
    return built, (-2, 0, 0), (RUN + 2, 0, top)


def finished(simulation):
    while not simulation.finished:
        simulation.step()
    return simulation.take()


@pytest.mark.parametrize(
    ("grade", "down", "regrips", "height"),
    [(0.6, False, True, 1.62), (0.6, True, False, 1.85), (0.08, False, False, 1.75)],
)
@pytest.mark.slow
def test_the_palm_is_on_the_rail_and_slides_or_regrips(grade, down, regrips, height):
    built, *ends = flight(grade)
    start, goal = ends[::-1] if down else ends
    scenario = scenario_of(built, [[start]], agent={"height": height, "speed": 1.1})
    actions = (simulation := Simulation(scenario, 16)).situation.actions
    asked = Action("HOLD_HANDRAIL", (0,), points=point(goal)[None], parameters={"regrips": regrips})
    number, take = actions.start(asked), finished(simulation)
    assert actions.status(number) == State.DONE
    (cue,) = (each.cue for each in cues_of(take))
    assert cue.side == (not down)
    cast = {0: Performer(1, Physique(skeleton_of(height)), cues=(cue,))}
    motion = animate(take.tracks, cast, 16 * 24, 24, solids_near(built.scenery, take.tracks)[0])[0]
    along = np.abs(motion.root[:, 0] + take.tracks.origin[0] - RUN / 2) < 0.75
    x, y, z = (motion.palm(cue.side) + take.tracks.origin)[along].T
    gaps = np.hypot(y - RAIL_Y, (z - 0.88 - grade * (x + 0.2)) / np.hypot(grade, 1))
    assert np.median(gaps) < 0.015 and gaps.max() < (0.04 if regrips else 0.02)
    still = (np.abs(np.diff(x)) * 24 < 0.2).mean()
    assert 0.4 < still < 0.8 if regrips else still < 0.05


@pytest.mark.parametrize("options", [{"rail": False}, {"wall": True}])
@pytest.mark.slow
def test_nobody_goes_for_a_rail_that_is_not_there_or_is_behind_a_wall(options):
    built, start, goal = flight(0.6, **options)
    habit = partial(Handrails, habits=habits_of(np.array([1]), np.array([85])))
    take = finished(Simulation(scenario_of(built, [[start, goal]]), 12, directors=[habit]))
    assert not cues_of(take) and np.abs(take.positions[:, 0, 1]).max() < 0.25
    assert take.positions[-1, 0, 0] > RUN + 1


@pytest.mark.slow
def test_whoever_has_the_rail_on_the_left_leaves_it_to_the_other():
    built, start, goal = flight(0.6)
    habit = partial(Handrails, habits=habits_of(np.arange(1, 3), np.array([85, 85])))
    scenario = scenario_of(built, [[start, goal], [goal, start]])
    take = finished(Simulation(scenario, 14, directors=[habit]))
    assert {each.agent for each in cues_of(take) if each.cue.duration > 4} == {0}
    assert take.positions[-1, 0, 0] > RUN + 1 and take.positions[-1, 1, 0] < -1
    assert np.linalg.norm(np.diff(take.positions, axis=1)[:, 0, :2], axis=1).min() > 0.35


def test_the_old_hold_rails_more_than_the_young():
    ids = np.arange(1, 2001)
    young, old = (len(habits_of(ids, np.full(2000, age))) / 2000 for age in (30, 80))
    assert 0.1 < young < 0.25 and old > 0.95
