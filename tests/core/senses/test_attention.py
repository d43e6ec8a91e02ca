from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.perception.heuristics import (
    register_heuristic,
    unregister_heuristic,
)
from ivihumans.ivihumans_addon.core.perception.read_records import Recollection
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.world.senses import (
    HEARING,
    SETS,
    SIGHT,
    SMELL,
    Combination,
    Comparison,
    Profile,
    PropertySet,
    Sense,
    Walls,
    Weighting,
)
from perceiving import Watch, agent, sighted
from solids import Set


def shelf(count, x=3.0):
    solids = Set()
    for number, y in enumerate(np.linspace(-1.5, 1.5, count)):
        solids.box(
            (x, y - 0.1, 1), (x + 0.2, y + 0.1, 1.3), name="ABCDEFGHIJKL"[number], smart=True
        )
    return solids


def scores(watch, who=0):
    state = Recollection(watch.minds.records()).mind_at(who, watch.steps / 24)
    return {watch.scenario.subjects[item.subject]: item for item in state.working}


@pytest.mark.parametrize(
    ("comparison", "reference"),
    [(Comparison.MEAN, 0.5), (Comparison.MAXIMUM, 0.8), (Comparison.MINIMUM, 0.2)],
)
def test_equation_2(comparison, reference):
    sets = (PropertySet("heat"), PropertySet("charge"), PropertySet("kind", text=True))
    heat = (Weighting("property", 3, comparison), Weighting("useful", 1))
    charge = (Weighting("property", 2, Comparison.MAXIMUM), Weighting("using", 3))
    senses = (
        Sense("Heat", sets=("heat",), weight=6, heuristics=heat, walls=Walls.IGNORE),
        Sense("Charge", sets=("charge",), weight=2, heuristics=charge, walls=Walls.IGNORE),
    )
    values = {(0, "heat"): 80.0, (1, "heat"): 50.0, (2, "heat"): 20.0, (2, "kind"): "Tool"}
    values |= {(1, "charge"): 60.0, (3, "charge"): 30.0}
    watch = Watch(shelf(4), None, Profile(senses=senses, wants=(("kind", "tool"),)), values, sets)
    watch.minds.using[0] = 3
    found = scores(watch.step())
    expected = {
        "A": 6 / 8 * (3 / 4 * 0.8**2 / (0.8 + reference)),
        "B": 6 / 8 * (3 / 4 * 0.5**2 / (0.5 + reference)) + 2 / 8 * (2 / 5 * 0.6**2 / (0.6 + 0.6)),
        "C": 6 / 8 * (3 / 4 * 0.2**2 / (0.2 + reference) + 1 / 4),
        "D": 2 / 8 * (2 / 5 * 0.3**2 / (0.3 + 0.6) + 3 / 5),
    }
    assert {name: item.score for name, item in found.items()} == pytest.approx(expected, rel=1e-3)
    assert list(found) == sorted(expected, key=expected.get, reverse=True)
    split = {(part.sense, part.heuristic): part.score for part in found["D"].parts}
    assert split == pytest.approx({("Charge", "property"): 0.01, ("Charge", "using"): 0.15}, 1e-3)


@pytest.mark.parametrize(
    ("dull", "striking"),
    [
        ({"saturation": 10, "brightness": 60}, {"saturation": 90, "brightness": 90}),
        ({"luminance": 10}, {"luminance": 90}),
        ({"saturation": 60, "hue": 350}, {"saturation": 60, "hue": 170}),
        ({"loudness": 50}, {"loudness": 70}),
        ({"loudness": 60, "frequency": 60}, {"loudness": 60, "frequency": 2000}),
        ({"smell": "soup", "smell_strength": 20}, {"smell": "fish", "smell_strength": 90}),
    ],
)
def test_the_salient_one_wins(dull, striking):
    values = {
        (n, name): value for n in range(4) for name, value in (dull if n else striking).items()
    }
    assert Watch(shelf(4), values=values).step().in_mind()[0] == "A"


def test_a_mover_and_someone_who_looks_back_stand_out():
    agents = [agent(), agent("Still", 5, 1), agent("Runner", 5, -1), agent("Starer", 4, 3, -2.5)]
    watch = Watch(Set(), agents, sighted(distance=5.5, angle=1.6))
    watch.bodies.velocity[2] = 0, 3
    found = scores(watch.run(0.4))
    heuristics = {name: {part.heuristic for part in item.parts} for name, item in found.items()}
    assert heuristics == {
        "Still": {"visual"},
        "Runner": {"visual", "velocity"},
        "Starer": {"visual", "interacting"},
    }


def test_scripts_add_heuristics():
    profile = sighted(heuristics=(Weighting("last"),))
    with pytest.raises(AuthoringError, match=r"Sight.*'last'.*not registered"):
        Watch(shelf(3), profile=profile)
    register_heuristic("last", lambda percepts: np.where(percepts.subject == 2, np.inf, np.nan))
    try:
        assert {n: i.score for n, i in scores(Watch(shelf(3), None, profile).step()).items()} == {
            "C": 1
        }
        register_heuristic("last", lambda percepts: [1, 2])
        with pytest.raises(AuthoringError, match="'last' failed"):
            Watch(shelf(3), profile=profile).step()
    finally:
        unregister_heuristic("last")


def test_selection_fills_memory_in_turn_with_hearing_last():
    values = {(0, "loudness"): 40.0, (5, "smell"): "soap"}
    profile = Profile(senses=(HEARING, SIGHT, SMELL), combination=Combination.SELECTION, capacity=4)
    in_mind = Watch(shelf(6), None, profile, values).run(1).in_mind()
    assert in_mind[:2] == ["A", "F"] and set(in_mind[2:]) == {"C", "D"}


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 2, 12])
def test_memory_is_bounded_and_gaze_neither_locks_nor_flickers(count):
    watch = Watch(shelf(count), values={(0, "saturation"): 100.0, (0, "brightness"): 100.0})
    for _ in range(30):
        assert len(watch.run(1).in_mind()) == min(count, 5)
    looks = [(target, len(list(run)) / 24) for target, run in groupby(t[0] for t in watch.targets)]
    lengths = [seconds for target, seconds in looks[:-1] if target >= 0]
    assert min(lengths) >= 0.5 and max(lengths) < 2.8
    assert len({target for target, _ in looks} - {-1}) >= min(count, 8)
    assert [target for target, _ in looks].count(0) >= 2


@pytest.mark.slow
def test_a_walker_watches_the_way_between_glances_and_does_not_look_back():
    solids = shelf(6)
    solids.box((-3, 0, 1), (-2.8, 0.2, 1.2), name="Radio", smart=True)
    watch = Watch(solids, values={(6, "loudness"): 75.0})
    watch.bodies.velocity[0] = 1.3, 0
    targets = np.array(watch.run(15).targets)
    assert 0.25 < np.mean(targets < 0) < 0.75
    assert "Radio" in watch.subjects("noticed") and 6 not in targets


@pytest.mark.slow
def test_a_change_is_one_event_and_draws_the_eyes_even_if_it_is_brief():
    solids = shelf(6)
    phone = solids.box((-3, 0, 1), (-2.8, 0.2, 1.2), name="Phone", smart=True)
    for seed in range(4):
        watch = Watch(solids, values={(phone, "loudness"): 0.0}, seed=seed).run(2)
        for level in (70.0, 60.0, 0.0):
            watch.step(properties={(phone, "loudness"): level})
        assert [e for e in watch.run(1).events if e.kind == "changed"] == [
            (2.0, "", "changed", "Phone")
        ]
        assert watch.first("heard", "Phone") == watch.first("noticed", "Phone") == 2.0
        assert phone in np.array(watch.targets[48:50])


def test_a_change_that_no_sense_detects_goes_unnoticed():
    watch = Watch(shelf(2), profile=sighted()).run(1).step(properties={(0, "loudness"): 90.0})
    assert {part.heuristic for part in scores(watch.run(0.3))["A"].parts} == {"visual"}


@pytest.mark.parametrize(
    ("senses", "sets", "noticed"),
    [
        ((), SETS, set()),
        ((replace(SIGHT, weight=0), replace(HEARING, weight=0)), SETS, set()),
        ((replace(SIGHT, weight=0), HEARING), SETS, {"A"}),
        ((replace(SIGHT, heuristics=(Weighting("visual", 0),)),), SETS, set()),
        ((replace(SIGHT, heuristics=()), replace(HEARING, sets=())), SETS, set()),
        ((replace(SIGHT, distance=0), replace(HEARING, distance=0, muffling=1)), SETS, set()),
        ((HEARING,), SETS[:4], set()),
        ((SIGHT, HEARING), (), {"A", "B"}),
    ],
)
def test_empty_and_zero_settings_have_a_defined_result(senses, sets, noticed):
    with np.errstate(all="raise"):
        watch = Watch(shelf(2), None, Profile(senses=senses), {(0, "loudness"): 60.0}, sets).run(1)
    assert watch.subjects("noticed") == noticed
    assert all(item.score > 0 for item in scores(watch).values())


@pytest.mark.slow
def test_an_agent_thinks_alike_whoever_else_is_far_away():
    def targets(*others):
        watch = Watch(shelf(8), [*others, agent()], seed=3).run(6)
        return [row[-1] for row in watch.targets]

    assert targets() == targets(agent("Bo", 90), agent("Cy", 200, senses=False))
