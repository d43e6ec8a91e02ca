"""Suitcases, prams, trolleys and wheelchairs in a run: their ways, and the room that they take."""

from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.aids import USUAL, WAYS, Aid, AidKind
from ivihumans.ivihumans_addon.core.world.layout import Link
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from solids import Set
from walks import point, run, scenario_of, times, track

WHEELED = [kind for kind in AidKind if kind != AidKind.CANE]
HALF_WIDTHS = dict(zip(WHEELED, (0.22, 0.28, 0.28, 0.33), strict=True))  # of the models
pytestmark = pytest.mark.slow


def aid(kind, **options):
    return Aid(kind, *USUAL[kind][:2], **options)


def lines(take, agent=0):
    """(steps, 9, 2) points from the root to the aid's far end."""
    rows, tracks = take.records[WAYS], take.tracks
    rows = rows[rows["agent"] == agent]
    now = rows[np.searchsorted(rows["time"], tracks.times + 1e-6) - 1]
    angle = tracks.heading[:, agent] + now["swing"]
    far = now["reach"][:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    root = (tracks.root[:, agent] + tracks.origin)[:, None, :2]
    return root + np.linspace(0, 1, 9)[:, None] * far[:, None]


def clearance(points, walls):
    gaps = (points - np.clip(points, low, high) for low, high in walls)
    return min(np.linalg.norm(gap, axis=-1).min() for gap in gaps)


def walled(walls, low=(-1, -1), high=(9, 8)):
    built = Set()
    built.floor(low, high)
    for wall in walls:
        built.wall(*wall)
    return built


# A corridor 1.3 m wide, with a door of 0.9 m in its side.
CORRIDOR = [((-1, -0.1), (9, 0)), ((-1, 1.3), (4, 1.45)), ((4.9, 1.3), (9, 1.45))]


@pytest.mark.parametrize("kind", WHEELED)
def test_it_turns_through_a_door_and_back_without_touching_the_frame(kind):
    trip = [(0.5, 0.65), (2, 3), (7.5, 0.65), (1, 0.65)]
    take = run(scenario_of(walled(CORRIDOR), [trip], agent={"aid": aid(kind)}), 30)
    assert [e.subject for e in take.events if e.kind == "arrived"] == [
        f"Place {n}" for n in range(3)
    ]
    assert clearance(lines(take), CORRIDOR) > HALF_WIDTHS[kind]
    if kind != AidKind.SUITCASE:
        assert take.records[WAYS]["reach"].min() == pytest.approx(USUAL[kind][1])


def test_a_wheelchair_does_not_slide_sideways():
    trip = [(0, 0), (3, 0), (3, 3), (3, 1)]
    take = run(scenario_of(walled([]), [trip], agent={"aid": aid(AidKind.WHEELCHAIR)}), 14)
    moves, heading = np.diff(take.tracks.root[:, 0], axis=0), take.tracks.heading[:-1, 0]
    across = moves[:, 1] * np.cos(heading) - moves[:, 0] * np.sin(heading)
    assert len(times(take)) == 1
    assert abs(across).sum() < 0.03 * np.linalg.norm(moves, axis=1).sum()


def test_a_gap_that_is_too_narrow_is_not_taken():
    narrow = [((4, -1), (4.2, 0)), ((4, 0.6), (4.2, 5))]
    trip, pram = [(1, 0.3), (7, 0.3)], {"aid": aid(AidKind.PRAM)}
    assert track(run(scenario_of(walled(narrow), [trip]), 7))[:, 1].max() < 1
    take = run(scenario_of(walled(narrow), [trip], agent=pram), 14)
    assert times(take)
    assert track(take)[:, 1].max() > 5.3
    with pytest.raises(AuthoringError, match=r"pram to 'Place 0': it needs a gap of 0.66 m.*\(4\."):
        Simulation(scenario_of(walled([*narrow, ((4, 5), (4.2, 8))]), [trip], agent=pram), 1)


def terrace(ramp=0.0):
    """It is 0.54 m up, by steps at y = 1, and by a ramp of some length at y = 5."""
    built = Set(Footing.WALKABLE)
    built.floor((-3, 0), (6, 6))
    built.box((6, 0, 0), (10, 6, 0.54))
    built.stairs(5.44, 0, 2, 2)
    if ramp:
        built.mesh([(6 - ramp, 4, 0), (6, 4, 0.54), (6, 6, 0.54), (6 - ramp, 6, 0)], [(0, 1, 2, 3)])
    return built


UP = [(0, 1), (8.5, 1, 0.54)]


@pytest.mark.parametrize("kind", list(AidKind))
def test_wheels_take_the_ramp_and_a_cane_the_steps(kind):
    take = run(scenario_of(terrace(5), [UP], agent={"aid": aid(kind)}), 15)
    way = track(take)
    assert times(take)
    assert (way[(way[:, 0] > 5) & (way[:, 0] < 6), 1].min() > 4) == (kind in WHEELED)


def test_wheels_take_the_lift_and_no_escalator():
    ends, case = (point((4, 4)), point((7, 4, 0.54))), {"aid": aid(AidKind.SUITCASE)}
    take = run(scenario_of(terrace(), [UP], agent=case, links=(Link("Lift", *ends, True, 2),)), 24)
    assert times(take, "boarded")
    assert times(take)
    with pytest.raises(AuthoringError, match="escalator"):
        trip = [(3, 4), (8, 4, 0.54)]
        Simulation(
            scenario_of(terrace(), [trip], agent=case, links=(Link("Up", *ends, speed=3),)), 1
        )


def test_the_message_names_steps_and_slopes():
    chair = {"aid": aid(AidKind.WHEELCHAIR)}
    with pytest.raises(AuthoringError, match=r"'A0' cannot take its wheelchair.* steps near \(5\."):
        Simulation(scenario_of(terrace(), [UP], agent=chair), 1)
    with pytest.raises(AuthoringError, match="steeper than 20°"):
        Simulation(scenario_of(terrace(1), [[(0, 5), (8, 5, 0.54)]], agent=chair), 1)


def test_one_of_a_crowd_goes_without_and_the_author_is_told():
    take = run(scenario_of(terrace(), [UP], agent={"aid": aid(AidKind.PRAM, optional=True)}), 9)
    (problem,) = (event.subject for event in take.events if event.kind == "problem")
    assert "steps" in problem
    assert "goes without" in problem
    assert times(take)
    assert WAYS not in take.records


@pytest.mark.parametrize("kind", WHEELED)
def test_others_keep_clear_of_it(kind):
    trips = [
        [(0, 3), (8, 3)],
        *([(x, -0.5), (x, 7)] for x in (2.5, 3.3, 4.1)),
        [(8, 3.1), (0, 3.1)],
    ]
    scenario = scenario_of(walled([]), trips)
    first, *others = scenario.agents
    take = run(replace(scenario, agents=(replace(first, aid=aid(kind)), *others)), 14)
    people = (take.tracks.root + take.tracks.origin)[:, None, 1:, :2]
    gaps = np.linalg.norm(lines(take)[:, :, None] - people, axis=-1)
    assert len(times(take)) == len(trips)
    assert gaps.min() > USUAL[kind][0] + 0.12


def test_a_checkpoint_holds_where_it_is():
    scenario = scenario_of(
        walled(CORRIDOR), [[(2, 0.65), (2, 3)]], agent={"aid": aid(AidKind.PRAM)}
    )
    simulation, rows = Simulation(scenario, 4), []
    for _ in range(30):
        simulation.step()
    checkpoint = simulation.checkpoint()
    for _ in range(2):
        simulation.restore(checkpoint)
        while not simulation.finished:
            simulation.step()
        rows.append(simulation.take().records[WAYS])
    assert np.array_equal(*rows)
