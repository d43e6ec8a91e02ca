"""Low postures: on a skin against a set of known shape, and as the run and others know them."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.action import Action, State
from ivihumans.ivihumans_addon.core.actions.recorded_bodies import RecordedBodies
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.take.validate import sound_take
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from lowered import Lowered, site
from solids import Set
from walks import point, scenario_of

pytestmark = pytest.mark.slow


def play(simulation, seconds):
    for _ in range(round(24 * seconds)):
        simulation.step()


@pytest.mark.parametrize(
    ("where", "body", "verb", "way", "touching"),
    [
        ("flat", "adult", "KNEEL", "ONE_KNEE", "_leg"),
        ("slope", "child", "KNEEL", "ON_HEELS", "_leg"),
        ("flat", "heavy", "SIT_ON_GROUND", "CROSS_LEGGED", "hips"),
        ("slope", "adult", "SIT_ON_GROUND", "ONE_KNEE_UP", "hips"),
        ("steps", "tall", "SIT_ON_GROUND", "KNEES_UP", "hips"),
        ("kerb", "child", "SIT_ON_GROUND", "LEGS_OUT", "hips"),
        ("flat", "adult", "LIE_DOWN", "HANDS_UNDER_HEAD", "chest"),
        ("slope", "heavy", "LIE_DOWN", "SIDE", "upper_arm"),
        ("bed", "adult", "LIE_DOWN", "BACK", "head"),
        ("sofa", "heavy", "LIE_DOWN", "SIDE", "hips"),
    ],
)
def test_a_body_rests_on_what_is_under_it_and_keeps_its_balance(where, body, verb, way, touching):
    done = Lowered(where, body, verb, way)
    assert done.action.state == State.DONE and sound_take(done.take.to_bytes())
    soft = where in ("bed", "sofa")
    assert done.depths.max() < (0.07 if soft else 0.04)
    assert done.gap(touching) < 0.035
    assert done.off_balance.max() < 0.16
    assert done.jolts.max() < 60
    assert done.eyes_off[done.middle] < 0.15
    if soft:
        assert done.joint("head")[done.middle, 2] > 0.45 and done.site.depth(done.eyes).max() < 0
    if where == "bed":  # The pillow is at +Y.
        assert done.joint("head")[done.middle, 1] > 0.6
    if where == "slope" and verb == "LIE_DOWN":
        assert done.joint("head")[done.middle, 0] > done.joint("hips")[done.middle, 0] + 0.4
    if where == "steps":
        assert done.cue.settings["above"] == pytest.approx(0.34, abs=0.02)
    if verb == "KNEEL" and way == "ONE_KNEE":  # The front foot never moves.
        assert min(np.ptp(done.joint(f"{s}_toes"), axis=0).max() for s in ("left", "right")) < 0.005


def test_others_walk_round_someone_who_lies_and_the_next_action_waits():
    built = Set()
    built.floor((-8, -8), (8, 8))
    trips = [[(0, 0)], [(-0.45, -7.5), (-0.45, 4)]]
    simulation = Simulation(scenario_of(built, trips, agent={"delay": 2.0}), 30)
    actions, bodies = simulation.situation.actions, simulation.bodies
    actions.start(Action("LIE_DOWN", (0,), parameters={"way": "BACK"}))
    play(simulation, 13)
    assert bodies.eyes[0] == pytest.approx((-1.15, 0, 0.2), abs=0.12)
    assert bodies.eyes_of(0) == pytest.approx(bodies.eyes[0])
    take = simulation.take()
    assert RecordedBodies(take).at(11.9).eyes[0] == pytest.approx(bodies.eyes[0], abs=0.01)
    x, y = take.positions[:, 1, :2].T
    assert y[-1] > 3 and np.hypot(x - x.clip(-1.3, 0.45), y).min() > 0.35

    actions.start(Action("GO_TO", (0,), points=point((4, 0))[None]))
    play(simulation, 3.5)
    assert bodies.posture[0] == Posture.SEATED and not bodies.position[0].any()
    play(simulation, 6)
    assert bodies.position[0, 0] > 2 and bodies.eyes[0, 2] > 1.6 and np.isnan(bodies.berth).all()


def test_a_posture_that_is_cut_short_is_finished_before_the_way_up():
    simulation = Simulation(scenario_of(site("flat").built, [[(0, 0)]]), 30)
    actions = simulation.situation.actions
    actions.start(Action("SIT_ON_GROUND", (0,)))
    play(simulation, 1.5)
    dance = actions.start(Action("DANCE", (0,)))
    play(simulation, 8)
    (shown,) = (a for a in actions.log.values() if a.shown and a.verb == "SIT_ON_GROUND")
    assert shown.phases.end - shown.phases.perform == pytest.approx(
        2 * shown.parameters["moving"], abs=0.15
    )
    assert actions[dance].phases.perform == pytest.approx(shown.phases.end, abs=0.1)


def test_a_crowd_sits_down_with_room_for_each():
    trips = [[(0.55 * x, 0.55 * y)] for x in range(3) for y in range(3)]
    simulation = Simulation(scenario_of(site("flat").built, trips), 30)
    simulation.situation.actions.start_each(Action("SIT_ON_GROUND"), range(9))
    play(simulation, 14)
    assert (simulation.bodies.posture == Posture.SEATED).all()
    ends = simulation.bodies.berth
    points = ends[:, 0] + np.linspace(0, 1, 9)[:, None, None] * (ends[:, 1] - ends[:, 0])
    gaps = np.linalg.norm(points[:, None, :, None] - points[None, :, None], axis=-1).min((0, 1))
    assert (gaps + 9 * np.eye(9)).min() > 0.5


def test_with_no_room_it_says_why():
    built = Set()
    built.floor((-0.6, -0.6), (0.6, 0.6))
    stool = built.box((3, 0, 0), (3.4, 0.4, 0.45), name="Stool")
    simulation = Simulation(scenario_of(built, [[(0, 0)]]), 5)
    actions = simulation.situation.actions
    assert "no even ground" in actions[actions.start(Action("LIE_DOWN", (0,)))].reason
    assert "'Stool' has no" in actions[actions.start(Action("LIE_DOWN", (0,), stool))].reason
    assert "no handrail" in actions[actions.start(Action("HOLD_HANDRAIL", (0,)))].reason


@pytest.mark.parametrize(
    ("verb", "screen", "told"),
    [
        ("CLAP", 2.5, "A0 claps"),
        ("CHEER", 2.5, "A0 cheers"),
        ("RAISE_HAND", 0, "A0 raises a hand"),
        ("RAISE_HAND", 2.5, None),
        ("DANCE", 1.2, "A0 dances"),
        ("KNEEL", 0, "A0 kneels"),
        ("SIT_ON_GROUND", 0, "A0 sits down"),
        ("LIE_DOWN", 0, "A0 lies down"),
        ("LIE_DOWN", 1.2, None),
    ],
)
def test_an_onlooker_hears_it_or_sees_it_unless_a_screen_hides_it(verb, screen, told):
    built = site("flat").built
    if screen:
        built.box((1.7, -3, 0), (1.8, 3, screen))
    scenario = scenario_of(built, [[(0, 0)], [(4, 0)]], senses=True, agent={"heading": np.pi})
    simulation = Simulation(scenario, 10)
    simulation.situation.actions.start(Action(verb, (0,), seconds=30))
    play(simulation, 8)
    seen = [each.described(scenario.subjects) for each in simulation.minds.observations(1)]
    assert seen == ([told] if told else [])
