from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from perceiving import Watch, agent, sighted
from sight_oracle import random_trial
from solids import Set, placed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_nothing_hidden_or_out_of_view_is_seen(seed):
    trial = random_trial(seed)
    assert trial.sightings > 50 and trial.never_seen > 0
    assert trial.false_sightings == 0
    assert trial.acts > 0 and trial.false_acts == 0
    assert trial.wrong_rays <= trial.rays / 1000


def test_rays_pass_through_a_frame_that_its_box_would_stop():
    solids = Set()
    outer = [(3, -2, 0), (3, 2, 0), (3, 2, 3), (3, -2, 3)]
    inner = [(3, -0.5, 1), (3, 0.5, 1), (3, 0.5, 2), (3, -0.5, 2)]
    sides = [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)]
    solids.mesh(outer + inner, sides, name="Frame", smart=True)
    solids.box((6, -0.2, 1.2), (6.2, 0.2, 1.6), name="Framed", smart=True)
    solids.box((6, 2, 1.2), (6.2, 2.4, 1.6), name="Hidden", smart=True)
    assert Watch(solids, profile=sighted(), seed=1).run(2).subjects("saw") == {"Frame", "Framed"}


def test_the_view_follows_the_head():
    solids = Set()
    solids.box((-0.5, 4, 1), (0.5, 5, 2), name="Left", smart=True)
    solids.box((0.2, -0.2, 4), (0.6, 0.2, 4.3), name="Above", smart=True)
    watch = Watch(solids).run(1)
    assert not watch.subjects("saw")
    watch.bodies.head[0] = (1.2, 0)
    assert watch.run(1).subjects("saw") == {"Left"}
    watch.bodies.head[0] = (0, 0.9)
    assert watch.run(1).subjects("saw") == {"Left", "Above"}


def test_agents_are_seen_and_hide_things_until_they_leave():
    solids = Set()
    solids.box((4, -0.1, 0.9), (4.2, 0.1, 1.2), name="Vase", smart=True)
    watch = Watch(solids, [agent(), agent("Bo", 1.0, height=1.9, senses=False)]).run(3)
    assert watch.subjects("saw") == {"Bo"}
    assert not watch.subjects("saw", "Bo")
    watch.bodies.posture[1] = Posture.ABSENT
    assert watch.run(1).subjects("saw") == {"Bo", "Vase"}


@pytest.mark.parametrize("animated", [False, True])
def test_glass_is_seen_and_seen_through(animated):
    solids = Set()
    solids.wall((2, -5), (2.02, 5), see_through=True, animated=animated)
    solids.box((3, -0.3, 1), (3.1, 0.3, 2), name="Jug", smart=True, see_through=True)
    solids.box((5, -0.1, 1.3), (5.2, 0.1, 1.6), name="Cake", smart=True)
    assert Watch(solids).run(1).subjects("saw") == {"Jug", "Cake"}


@pytest.mark.parametrize("animated", [False, True])
def test_a_door_hides_only_where_it_is(animated):
    solids = Set()
    door = solids.wall((2, -1), (2.1, 1), animated=animated)
    solids.box((5, -0.2, 1), (5.4, 0.2, 2), name="Sign", smart=True)
    watch = Watch(solids, [agent(), agent("Bo", -1, heading=np.pi)]).run(1)
    assert not watch.subjects("saw")
    flat = placed(2.0) @ np.diag([0, 1, 1, 1.0])
    assert not watch.step(pieces={door: flat}).run(1).subjects("saw")
    watch.step(pieces={door: placed(y=2.5)})
    perceivers = np.any([watch.step().minds.perceivers(door) for _ in range(12)], axis=0)
    assert watch.subjects("saw") == {"Sign"}
    assert perceivers.tolist() == [True, False]


@pytest.mark.parametrize(("rays", "share", "thoughts"), [(720, 1, 6), (1200, 0.02, 6), (24, 1, 2)])
def test_a_person_who_enters_the_view_is_seen_within_a_second(rays, share, thoughts):
    random = np.random.default_rng(rays)
    profile = replace(
        sighted(rays_per_second=rays, aimed_rays=share == 1), thoughts_per_second=thoughts
    )
    for trial in range(8):
        solids = Set()
        post = solids.box(
            (-0.15, -0.15, 0), (0.15, 0.15, 1.7), name="Post", smart=True, matrix=placed(-9)
        )
        # A crowd behind the agent, as that is when people are tried least often.
        crowd = [agent(f"{n}", -3 - n % 8, n // 8, senses=False) for n in range(40 * (trial % 2))]
        watch = Watch(solids, [agent(), agent("Bo", -5, senses=False), *crowd], profile, seed=trial)
        watch.minds.sensors.share = share
        entered = watch.run(random.uniform(0, 0.7)).steps / 24
        side, bearing = random.choice([-1, 1]), random.uniform(0.1, np.radians(60))
        x, y = 14.8 * np.cos(bearing), 14.8 * np.sin(bearing)
        watch.bodies.position[1, :2] = x, side * y
        watch.step(pieces={post: placed(x, -side * y)}).run(1)
        assert watch.first("saw", "Bo") - entered < 1
        assert watch.first("saw", "Post") - entered < 1


def test_nothing_past_the_range_is_seen():
    watch = Watch(Set(), [agent(), agent("Bo", 15.3, senses=False)]).run(2)
    assert not watch.subjects("saw")


@pytest.mark.slow
def test_the_schedule_alone_finds_3_cm_at_4_m_within_a_minute():
    solids, random = Set(), np.random.default_rng(2)
    for bearing in np.radians(np.arange(-57, 58, 3)):
        rise = random.uniform(-0.4, 0.7)
        at = 4 * np.array(
            [np.cos(rise) * np.cos(bearing), np.cos(rise) * np.sin(bearing), np.sin(rise)]
        )
        at[2] += 1.638
        solids.box(at - 0.015, at + 0.015, smart=True)
    watch = Watch(solids, profile=sighted(aimed_rays=False))
    assert len(watch.run(2).subjects("saw")) < 10
    assert len(watch.run(58).subjects("saw")) == len(solids.things)


def test_sees_empty_needs_a_clear_line_within_the_view():
    solids = Set()
    solids.floor((-20, -20), (20, 20))
    solids.wall((3, 1), (3.2, 3))
    watch = Watch(solids, [agent(), agent("Bo", 3, -2, senses=False)]).step()
    points = {"clear": (5, 0, 0.5), "behind": (-5, 0, 1), "far": (16, 0, 1), "walled": (6, 4, 1)}
    points |= {"on the wall": (3, 2, 1), "behind Bo": (4.5, -3, 1)}
    empty = watch.minds.sees_empty(np.zeros(len(points), int), np.array(list(points.values())))
    assert [name for name, is_empty in zip(points, empty, strict=True) if is_empty] == ["clear"]
    assert not watch.minds.sees_empty(np.array([1]), np.array([[5.0, -2, 1]])).any()


def test_everyone_in_an_audience_is_seen_within_a_second():
    bearings = np.linspace(-1, 1, 30)
    places = [(far * np.cos(b), far * np.sin(b), far - 9) for far in (10, 12, 14) for b in bearings]
    audience = [agent(f"{n}", senses=False) for n in range(len(places))]
    watch = Watch(Set(), [agent(), *audience])
    watch.bodies.position[1:] = places
    assert len(watch.run(23 / 24).subjects("saw")) == len(audience)
