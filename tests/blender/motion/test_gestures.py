"""Timed gestures and lines: in a run, and added to its take afterwards."""

import bpy
import numpy as np
import pytest
import sets
from furnishings import happened, room
from humanoids import humanoid
from instancing import FULL, add_camera, show_all
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.runs.late_gestures import fitted_take
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.actions.smart_objects.moved_things import (
    handled_objects,
    placed_at,
)
from ivihumans.ivihumans_addon.core.take.validate import sound_take
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from seats import CHAIR, bench, desk, joint, made, place_at

EITHER = pytest.mark.parametrize("late", [False, True], ids=["in the run", "after it"])


def simulated(seconds, late, add):
    """The take as a bake has it, with what `add` adds before the run or after it."""
    if not late:
        add()
    take = api.simulate(seconds)
    if late:
        add()
    fitted = fitted_take(bpy.context, take)
    assert not fitted.misses
    return fitted.shown


def shown_as(take, verb):
    return [each for each in actions_of(take) if each.shown and each.verb == verb]


def starts(take, verb):
    return [each.phases.perform for each in shown_as(take, verb)]


def clearance(points, low, high):
    return np.linalg.norm(points[:, :2] - np.clip(points[:, :2], low, high), axis=1).min()


def stale():
    return [each.message for each in api.check_scene() if "take is out of date" in each.message]


@pytest.fixture
def ana(scene):
    """She stands across a desk from a chair that is tucked under it."""
    room()
    made("Table", desk()), made("Chair", CHAIR, y=0.3)
    return api.add_agent("Ana", (0.2, -0.9, 0), heading=np.pi / 2, height=1.7)


def sit(ana, start=1.0, duration=13.0):
    return api.add_gesture(ana, "SIT", start, duration, target=bpy.data.objects["Chair"])


@pytest.mark.slow
@EITHER
def test_a_sit_goes_round_the_table_pulls_out_the_chair_and_comes_back(ana, late):
    take = simulated(23, late, lambda: sit(ana))
    path = take.positions[:, 0]
    afoot = take.tracks.posture[take.tracks.rows(take.frame_times), 0] == Posture.ON_FOOT
    assert clearance(path[afoot], (-0.8, -0.4), (0.8, 0.4)) > 0.1
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 2.0 / 24
    assert path[-1] == pytest.approx(path[0], abs=0.08)
    (sitting,) = shown_as(take, "SIT")
    assert sitting.phases.perform < 9 and sitting.phases.end == pytest.approx(14, abs=0.3)
    (chair,) = handled_objects(take.records)
    out = placed_at(take.records, chair, np.array([0.5, 10.5, 22.9])).shift[:, 1]
    assert out[[0, 2]] == pytest.approx(0, abs=1e-3) and out[1] > 0.3
    assert sitting.points[0, :2] == pytest.approx((0, 0.3 + out[1]), abs=0.06)


@pytest.mark.slow
@EITHER
def test_a_reach_is_stepped_up_to_in_time_round_what_is_in_the_way(ana, late):
    cup = sets.box("Cup", (0.5, 0.27, 0.75), (0.58, 0.35, 0.85))
    take = simulated(11, late, lambda: api.add_gesture(ana, "PICK_UP", 4.5, target=cup))
    assert starts(take, "PICK_UP") == pytest.approx([4.5])
    path = take.positions[:, 0]
    assert np.linalg.norm(path[round(5.5 * 24), :2] - (0.54, 0.31)) < 0.7
    assert clearance(path, (-0.8, -0.4), (0.8, 0.4)) > 0.1
    assert path[-1] == pytest.approx(path[0], abs=0.08)


@pytest.mark.slow
def test_late_steps_go_into_a_copy_of_a_starred_take_and_leave_with_their_gesture(ana):
    before = api.simulate(10)
    api.keep_take("Approved")
    row = sit(ana)
    api.bake()
    after = sound_take(api.stored_take().to_bytes())
    assert api.take_names() == ["Approved", "Take 2"]
    assert np.abs(after.positions - before.positions).max() > 1
    scene = bpy.context.scene
    scene.frame_set(100)
    assert api.baked_rig(ana).matrix_world.translation[:] == pytest.approx(
        after.positions[99, 0], abs=0.05
    )
    assert joint(ana, "hips", 238)[:2] == pytest.approx(
        place_at(scene.objects["Chair"], 238)[:2], abs=0.06
    )
    (notice,) = api.unseen_gestures()
    assert "'Ana', Sit at frame 25: others have not yet seen it" in notice
    assert any(notice in each.message for each in api.check_scene())
    assert not any("out of date" in each.message for each in api.check_scene())
    after.records["gestures/replaced"]["row"][0] = 10**6
    with pytest.raises(api.AuthoringError, match="damaged"):
        sound_take(after.to_bytes())
    api.remove(row)
    api.bake()
    assert np.array_equal(api.stored_take().positions, before.positions)
    assert not api.unseen_gestures() and place_at(scene.objects["Chair"], 238)[1] == pytest.approx(
        0.3
    )
    assert api.switch_take("Approved").to_bytes() == before.to_bytes()


@pytest.mark.slow
def test_a_gesture_of_the_run_takes_its_steps_with_it_when_it_is_moved_or_removed(ana):
    row, look = sit(ana), api.add_gesture(ana, "LOOK", 0, 1, target=(5, -1, 1.6))
    take = api.simulate(20)
    assert happened(take, "sat") and not api.unseen_gestures()
    ana.name = bpy.data.objects["Chair"].name = "Renamed"
    assert fitted_take(bpy.context, take).take is take and not api.unseen_gestures()
    api.change(row, start=6.0)
    moved = fitted_take(bpy.context, take).shown
    assert np.ptp(moved.positions[: 6 * 24], axis=0).max() < 0.01 < np.ptp(moved.positions[:, 0, 1])
    assert len(starts(moved, "SIT")) == len(api.unseen_gestures()) == 1 and not stale()
    api.remove(row), api.remove(look)
    bare = fitted_take(bpy.context, take).shown
    assert np.ptp(bare.positions, axis=0).max() < 0.08 and not actions_of(bare)
    assert (bare.tracks.posture == Posture.ON_FOOT).all() and not handled_objects(bare.records)
    assert np.isnan(bare.tracks.gaze[:24]).all() and np.isfinite(take.tracks.gaze[12]).all()
    assert "removed" in api.unseen_gestures()[0] and not stale()


@pytest.mark.slow
@pytest.mark.parametrize("lock", [False, True])
def test_late_steps_outlast_a_lock_and_simulating_from_a_frame(ana, lock):
    api.simulate(6)
    api.add_gesture(ana, "REACH", 2.0, target=(-1.2, -1.5, 1.1))
    api.bake()
    before = api.stored_take().positions
    api.lock_agent(ana, lock)
    after = api.simulate(6) if lock else api.simulate_from(130, 6)
    assert np.ptp(before[:, 0, 0]) > 0.5 and after.positions == pytest.approx(before, abs=1e-3)


def test_others_see_a_gesture_and_hear_a_line_of_the_run(scene):
    room()
    ana, bo = api.add_agent("Ana", (0, 0, 0)), api.add_agent("Bo", (3, 0, 0), heading=np.pi)
    api.add_gesture(ana, "WAVE", 0.5, target=bo)
    api.add_line(ana, "Hello there", 0.5)
    take = api.simulate(2.5)
    told = " ".join(f"{e.kind} {e.subject}" for e in take.events if e.agent == "Bo")
    assert "wave" in told and "Hello there" in told


@pytest.mark.slow
@EITHER
@pytest.mark.parametrize("scripted", [False, True])
def test_what_another_carries_is_taken_from_their_hand(scene, late, scripted):
    room()
    made("Table", desk(), 3, -0.9)
    folder = sets.box("Folder", (2.9, -0.7, 0.75), (3.1, -0.55, 0.78))
    meet = api.add_key_location("Meet", (1.0, 0, 0), facing=np.pi, radius=0.1)
    ana = api.add_agent("Ana", (-0.6, 0, 0))
    bo = api.add_agent(
        "Bo", (3, -0.1, 0), heading=-1.57, route=[meet] * (not scripted), delay=2.4 * (not scripted)
    )
    if scripted:
        api.make_smart(folder, "FOOD")
        api.add_step(bo, "PICK_UP", folder), api.add_step(bo, "GO_TO", meet)
    else:
        api.add_gesture(bo, "PICK_UP", 0.2, target=folder)
    simulated(12, late, lambda: api.add_gesture(ana, "PICK_UP", 7.5, target=folder))
    api.bake()
    assert min(joint(ana, "head", frame)[2] for frame in range(180, 240, 10)) > 1.2
    for frame, who in ((170, bo), (205, ana), (205, bo), (285, ana)):
        hands = [joint(who, f"{side}_hand", frame) for side in ("left", "right")]
        assert np.linalg.norm(hands - place_at(folder, frame), axis=1).min() < 0.22, (frame, who)
    assert np.linalg.norm(joint(bo, "right_hand", 285) - place_at(folder, 285)) > 0.5


@EITHER
def test_a_share_of_a_crowd_joins_in_over_a_time_and_each_follows_itself(scene, late):
    room()
    crowd = api.add_crowd("Fans", [(n % 6 - 3, n // 6 - 3, 0) for n in range(36)], senses=False)

    def add():
        wave = api.add_gesture(crowd, "WAVE", 0.5, 1.0)
        api.add_gesture(crowd, "NOD", after=wave, share=0.5, spread=0.0)

    take = simulated(3, late, add)
    waves = {each.agent: each.phases for each in shown_as(take, "WAVE")}
    began = [phases.perform for phases in waves.values()]
    assert len(began) == 36 and 0.5 <= min(began) < 0.7 and 1.3 < max(began) <= 1.5
    assert 10 <= len(nods := shown_as(take, "NOD")) <= 26
    assert all(nod.phases.perform == pytest.approx(waves[nod.agent].end) for nod in nods)


@pytest.mark.slow
@EITHER
def test_two_who_sit_on_one_bench_take_a_place_each(scene, late):
    room()
    seat = made("Bench", bench(2.0))
    pair = [api.add_agent(name, (x, -1.2, 0)) for name, x in (("Ana", 0), ("Bo", 0.3))]
    pair[1].location.y = -2

    def add():
        for agent in pair:
            api.add_gesture(agent, "SIT", 0.2, 20, target=seat)

    one, other = (each.points[0] for each in shown_as(simulated(7, late, add), "SIT"))
    assert abs(one[0] - other[0]) > 0.45 and one[2] == pytest.approx(0.45, abs=0.02)


@pytest.mark.slow
def test_an_entry_starts_when_a_walk_or_anothers_line_ends(scene):
    room()
    ana, bo = api.add_agent("Ana", (0, 0, 0)), api.add_agent("Bo", (0, 3, 0))
    walk = api.add_gesture(ana, "GO_TO", 0.5, target=api.add_key_location("Door", (3, 0, 0)))
    line = api.add_line(ana, "Here I am", 0.25, after=walk)
    nod = api.add_gesture(bo, "NOD", after=api.lines(ana)[0])
    take = api.simulate(7)
    ((arrived, _),) = happened(take, "arrived")
    for each in (take, fitted_take(bpy.context, take).shown):
        assert starts(each, "SAY") == pytest.approx([arrived + 0.25], abs=0.05)
        assert starts(each, "NOD") == pytest.approx([arrived + 0.25 + line.seconds], abs=0.05)
    with pytest.raises(api.AuthoringError, match="which waits for it"):
        api.change(walk, after=nod)
    assert not stale()
    api.change(walk, start=1.0)
    assert "only a run can do" in stale()[0]


def test_a_clip_is_as_long_whenever_the_frame_rate_is_set(ana, scene):
    source = humanoid()
    for frame in (1, 61):
        source.pose.bones[0].keyframe_insert("location", frame=frame)
    api.add_gesture(ana, "CLIP", 0, action=source.animation_data.action)
    scene.render.fps = 60
    api.add_gesture(ana, "CLIP", 0, action=source.animation_data.action)
    assert [each.seconds for each in shown_as(api.simulate(0.5), "CLIP")] == pytest.approx([1, 1])


def instance_roots():
    each = bpy.context.evaluated_depsgraph_get().object_instances
    return [one.matrix_world.translation.copy() for one in each if one.is_instance]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_baked_root_is_where_the_take_has_it(scene, seed):
    random, method = np.random.default_rng(seed), ("RIGS", "INSTANCES")[seed % 2]
    room()
    scene.ivihumans_instances.variety = 1
    made("Table", desk())
    chairs = [made("Chair", CHAIR, x, 0.3 + 0.5 * (x > 0)) for x in (-0.4, 0.4)]
    people = []
    for number in range(2):
        stops = [
            (x, random.uniform(1.2, 2.5) * random.choice((-1, 1)), 0)
            for x in random.uniform(-2, 2, 2)
        ]
        route = [
            api.add_key_location(f"Stop {number} {n}", at, duration=9 * n)
            for n, at in enumerate(stops)
        ]
        people.append(
            api.add_agent(
                f"P{number}", (4 * number - 2, -3, 0), route=route, speed=random.uniform(1.2, 3.5)
            )
        )

    def add():
        for agent, chair in zip(people, chairs, strict=True):
            if random.random() < 0.5:
                api.add_gesture(agent, "SIT", random.uniform(4, 6), 9, target=chair)
            else:
                point = (*random.uniform(-1.5, 1.5, 2), random.uniform(0.9, 1.4))
                api.add_gesture(
                    agent, random.choice(["REACH", "POINT"]), random.uniform(6, 10), target=point
                )

    add()
    api.simulate(13)
    add()
    baking.bake(bpy.context, api.stored_take(), method=method)
    positions = api.stored_take().positions
    add_camera((0, -12, 1.5))
    show_all(FULL, 100)
    for frame in range(0, len(positions), 3):
        scene.frame_set(1 + frame)
        if method == "RIGS":
            roots = [api.baked_rig(each).matrix_world.translation for each in people]
        else:
            roots = instance_roots()
        gaps = np.linalg.norm(np.array(roots)[:, None] - positions[frame], axis=2)
        assert len(gaps) == 2 and gaps.min(axis=0).max() < 0.05, frame


@pytest.mark.slow
@pytest.mark.parametrize("verb", ["REACH", "SIT"])
@pytest.mark.parametrize("walks", [False, True], ids=["who stand", "who cross"])
def test_late_steps_keep_clear_of_people(scene, verb, walks):
    room()
    ana = api.add_agent("Ana", (-1.8, 0, 0), senses=False)
    target = made("Chair", CHAIR, x=1.9) if verb == "SIT" else made("Table", desk(), x=2.2)
    if walks:  # a file of them, so that some cross its way there and some its way back
        for number in range(5):
            end = api.add_key_location(f"End {number}", (0, 6, 0), exit=True)
            api.add_agent(f"P{number}", (0, -2, 0), 1.57, route=[end], delay=2.9 * number)
            bpy.data.objects[f"P{number}"].location.y -= 0.8 * number
    else:
        api.add_agent("Bo", (-0.5, 0.05, 0)), api.add_agent("Cy", (0.5, -0.6, 0))
    seconds = {"REACH": 1.5, "SIT": 10}[verb]
    take = simulated(20, True, lambda: api.add_gesture(ana, verb, 4, seconds, target=target))
    own, *others = take.positions.swapaxes(0, 1)
    assert np.nanmin(np.linalg.norm(np.array(others) - own, axis=2)) > 0.5
    assert own[:, 0].max() > 1 and own[-1] == pytest.approx(own[0], abs=0.02)
    assert np.linalg.norm(np.diff(own, axis=0), axis=1).max() * 24 < 2


@pytest.mark.slow
def test_a_late_reach_is_made_from_where_nobody_walks(scene):
    """A file passes along the near side of a small stand, and its far side is free."""
    room()
    ana = api.add_agent("Ana", (-1.6, 0, 0), senses=False)
    sets.box("Stand", (0.5, -0.1, 0), (0.7, 0.1, 0.9))
    cup = sets.box("Cup", (0.56, -0.04, 0.9), (0.64, 0.04, 1.0))
    end = api.add_key_location("End", (0, 6, 0), radius=0.2, exit=True)
    for number in range(3):
        start = (0, -2 - 0.8 * number, 0)
        api.add_agent(f"P{number}", start, 1.57, route=[end], delay=5.5 + 0.6 * number)
    take = simulated(16, True, lambda: api.add_gesture(ana, "REACH", 6, 5, target=cup))
    own, *others = take.positions.swapaxes(0, 1)
    assert np.nanmin(np.linalg.norm(np.array(others) - own, axis=2)) > 0.5
    assert np.hypot(*(own[round(8.5 * 24), :2] - (0.6, 0))) < 0.65
