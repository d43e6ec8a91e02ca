import bpy
import numpy as np
import pytest
import sets
from furnishings import (
    chair,
    doorway,
    happened,
    position,
    problems,
    room,
    snack,
    subjects,
)
from ivihumans import api


@pytest.fixture
def ana(scene):
    room()
    api.add_key_location("Door", (5, 0, 0), radius=0.2)
    return api.add_agent("Ana", (-5, 0, 0))


@pytest.mark.slow
def test_steps_are_done_in_order(ana):
    api.add_key_location("Out", (-5, 5, 0), exit=True)
    ben, seat = api.add_agent("Ben", (5, 3, 0)), chair("Chair", 2, 3)
    api.add_step(ana, "GO_TO", "Door")
    api.add_step(ana, "LOOK_AT", ben, seconds=2)
    api.add_step(ana, "SAY", text="Hello there")
    api.add_step(ana, "USE", seat, seconds=2)
    api.add_step(ana, "WAIT", seconds=3)
    api.add_step(ana, "LEAVE")
    take = api.simulate(36)
    times = [happened(take, kind)[0][0] for kind in ("arrived", "said", "sat", "rose from", "left")]
    assert times == sorted(times) and not problems(take)
    assert times[1] - times[0] == pytest.approx(2, abs=0.2) and times[3] - times[2] > 7
    heading = take.tracks.heading[round(times[1] * 24), 0]
    assert heading == pytest.approx(np.pi / 2, abs=0.15)
    assert "Ana" in subjects(take, "heard", "Ben")


@pytest.mark.slow
@pytest.mark.parametrize("frame", [130, 170, 240, 500])
def test_a_pinned_step_arrives_on_its_frame(ana, frame):
    api.add_step(ana, "GO_TO", "Door", frame=frame)
    take = api.simulate(22)
    assert happened(take, "arrived")[0][0] == pytest.approx((frame - 1) / 24, abs=0.25)
    assert not api.lateness_of(ana) and not problems(take)


def test_a_pinned_place_can_be_passed_through(ana):
    api.add_step(ana, "GO_TO", api.add_key_location("Half way", (0, 0, 0)), frame=73)
    api.add_step(ana, "GO_TO", "Door")
    take = api.simulate(5)
    assert happened(take, "arrived")[0][0] == pytest.approx(3, abs=0.25)
    assert position(take, "Ana", 3.5)[0] - position(take, "Ana", 3)[0] > 0.55


@pytest.mark.slow
def test_earlier_steps_hurry_for_a_later_pin(ana):
    api.add_key_location("Corner", (0, 5, 0))
    api.add_step(ana, "GO_TO", "Corner")
    api.add_step(ana, "WAIT", seconds=1)
    api.add_step(ana, "GO_TO", "Door", frame=241)
    assert happened(api.simulate(14), "arrived")[1][0] == pytest.approx(10, abs=0.25)


@pytest.mark.slow
def test_it_says_by_how_much_a_pin_cannot_be_kept(ana):
    api.add_step(ana, "GO_TO", "Door", frame=25)
    take = api.simulate(8)
    late = happened(take, "arrived")[0][0] - 1
    assert late > 10 / 3 - 1 and api.lateness_of(ana) == {0: pytest.approx(late, abs=0.11)}
    assert "s late for step 1" in problems(take)[0]
    api.simulate(2)
    assert api.lateness_of(ana)[0] == pytest.approx(late, abs=1.0)


@pytest.mark.slow
def test_a_curve_is_followed_and_furniture_on_it_gone_round(ana):
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    curve = bpy.context.object
    curve.data.bevel_depth, curve.hide_render = 0.05, True
    sets.box("Crate", (2.7, -0.3, 0), (3.3, 0.3, 1))
    api.add_step(ana, "FOLLOW_CURVE", curve)
    take = api.simulate(22)
    ((end, _),) = happened(take, "arrived")
    points = take.positions[72 : round(end * 24), 0]
    off = np.abs(np.hypot(*points[:, :2].T) - 3)
    assert np.median(off) < 0.1 and off.max() > 0.45
    assert np.ptp(np.unwrap(np.arctan2(points[:, 1], points[:, 0]))) > 5.5


@pytest.mark.slow
def test_someone_is_followed(ana):
    api.add_key_location("Corner", (5, 5, 0))
    ben = api.add_agent("Ben", (-3, 0, 0), speed=1.0, route=["Door", "Corner"])
    api.add_step(ana, "FOLLOW", ben)
    take = api.simulate(18)
    gaps = np.linalg.norm(take.positions[:, 0] - take.positions[:, 1], axis=1)
    assert gaps.min() > 0.6 and gaps.max() < 2.6


@pytest.mark.slow
@pytest.mark.parametrize("collisions", [0, 3])
def test_a_wanderer_plans_only_after_its_collisions(ana, collisions):
    for x in (-3, 0, 3):
        sets.box("Wall", (x, -5, 0), (x + 0.1, 5, 2))
    api.set_conduct("Human", collisions=collisions)
    api.add_step(ana, "WANDER")
    take = api.simulate(90)
    assert bool(happened(take, "collided")) == bool(collisions)
    assert np.ptp(take.positions[:, 0], axis=0)[:2].min() > 4


@pytest.mark.slow
def test_a_door_opens_for_a_walker_and_shuts_again(ana):
    doorway()
    api.set_route(ana, ["Door"])
    take = api.simulate(14)
    ((opened, _),) = happened(take, "opened")
    assert -1 < position(take, "Ana", opened)[0] < -0.5 and subjects(take, "arrived") == ["Door"]
    turns = take.records["behaviour/placings"]["turn"]
    assert turns.min() == pytest.approx(-np.pi / 2, abs=0.05) and turns[-1] == 0


@pytest.mark.slow
def test_a_locked_door_stays_shut(ana):
    api.set_action(doorway(), "Open", conditions=["key"])
    api.set_route(ana, ["Door"])
    take = api.simulate(12)
    assert subjects(take, "blocked") == ["Leaf"] and take.positions[:, 0, 0].max() < -0.25
    api.set_state(ana, key=1)
    assert subjects(api.simulate(12), "arrived") == ["Door"]


@pytest.mark.slow
def test_python_adds_actions_and_behaviours(ana):
    def ring(person, bell):
        person.set("loudness", 80, of=bell)
        yield 1.0
        person.set("loudness", 0, of=bell)

    def pace(person, _target):
        yield from person.walk_to((-5, 3, 0))
        raise KeyError("lost")

    api.register_action("ring", ring), api.register_behaviour("pace", pace)
    bell = snack("Bell", -3, 0)
    api.set_action(bell, "Ring", script="ring")
    api.add_step(ana, "USE", bell, action="ring")
    api.add_step(ana, "BEHAVIOUR", behaviour="pace")
    api.add_step(ana, "GO_TO", "Door")
    take = api.simulate(20)
    api.unregister_action("ring"), api.unregister_behaviour("pace")
    assert subjects(take, "heard") == subjects(take, "used") == ["Bell"]
    assert problems(take)[0] == "The behaviour 'pace' failed: KeyError: 'lost'."
    assert subjects(take, "arrived") == ["Door"]
    assert "no script has registered" in problems(api.simulate(6))[0]


@pytest.mark.parametrize(
    "verb, message",
    [("FOLLOW_CURVE", "is no curve"), ("USE", "offers no action"), ("LEAVE", "is no exit")],
)
def test_a_wrong_target_is_named(ana, verb, message):
    api.add_step(ana, verb, sets.box("Crate", (0, 0, 0), (1, 1, 1)))
    with pytest.raises(api.AuthoringError, match=f"Step 1 of agent 'Ana': 'Crate' {message}"):
        api.simulate(1)
