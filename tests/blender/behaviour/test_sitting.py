"""Sitting at tables, and crowds that start seated."""

import bpy
import numpy as np
import pytest
import sets
from furnishings import happened, open_claims, problems, room, subjects
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.ground.building import build
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.actions.smart_objects.moved_things import placed_at
from ivihumans.ivihumans_addon.core.take.validate import sound_take
from ivihumans.ivihumans_addon.core.world.bodies import FEET_AHEAD, Posture
from seats import CHAIR, STOOL, bench, desk, joint, made, place_at, sofa
from shoots import replay_from

EDGE = 0.4  # of a desk at the origin


def tucked(x=0.0, y=0.3, turn=0):
    obj = made("Chair", CHAIR, x, y, turn)
    api.make_smart(obj, "CHAIR")
    return obj


def diner(seat, seconds=2, leaves=True, name="Ana", at=(2, 2, 0)):
    agent = api.add_agent(name, at, heading=3.8)
    api.add_step(agent, "USE", seat, seconds=seconds)
    if leaves:
        api.add_step(agent, "GO_TO", api.add_key_location(f"{name}'s door", (-4, 4, 0)))
    return agent


def frame_of(take, kind, later=0.0):
    return 1 + round(24 * (happened(take, kind)[0][0] + later))


def assert_together(take, chair, least=48):
    """Neither jumps, and whenever the sitter is down, the hips are over the chair."""
    times = take.frame_times
    ys = 0.3 + placed_at(take.records, take.subjects.index(chair.name), times).shift[:, 1]
    assert ys.max() > 0.9 and np.abs(np.diff(ys)).max() < 0.06
    assert np.abs(np.diff(take.positions[:, 0], axis=0)).max() < 0.17
    down = np.zeros(len(times), bool)
    for cue in (given.cue for given in cues_of(take) if given.cue.gesture.seats):
        down |= (cue.start + 0.9 < times) & (times < cue.end - 0.9)
    hips = take.positions[down, 0, :2] + (0, FEET_AHEAD * take.heights[0])
    assert down.sum() >= least and hips == pytest.approx(np.outer(ys[down], (0, 1)), abs=0.06)


@pytest.fixture
def set_table(scene):
    room()
    return made("Table", desk())


@pytest.mark.slow
def test_a_tucked_chair_is_pulled_out_sat_on_and_pushed_in(scene, set_table):
    chair = tucked()
    ana = diner(chair)
    take = api.simulate(15)
    api.bake(take)
    assert not problems(take) and sound_take(take.to_bytes())
    frames = range(1, 361, 2)
    way = np.array([place_at(chair, frame) for frame in frames])
    assert way[[0, -1]] == pytest.approx(np.tile((0, 0.3, 0), (2, 1)), abs=0.003)
    assert not way[:, [0, 2]].round(3).any() and np.abs(np.diff(way[:, 1])).max() < 0.12
    for frame, (_, y, _) in zip(frames, way, strict=True):
        spine = joint(ana, "spine", frame)
        assert spine[1] > EDGE + 0.1
        # The back rest is never in the body.
        assert abs(spine[0]) > 0.3 or not 0.1 < spine[1] - y < 0.35
    seated = frame_of(take, "sat", 3.6)
    hips = joint(ana, "hips", seated)
    assert hips[:2] == pytest.approx(place_at(chair, seated)[:2], abs=0.05)
    assert EDGE + 0.15 < hips[1] < EDGE + 0.35
    pulling = frame_of(take, "sat", -0.65)
    hands = [joint(ana, f"{side}_hand", pulling) for side in ("left", "right")]
    rail = place_at(chair, pulling) + np.array([0, 0.2, 0.9])
    assert min(np.linalg.norm(hand - rail) for hand in hands) < 0.3


@pytest.mark.slow
def test_a_chair_with_room_before_it_is_left_alone(scene, set_table):
    chair = tucked(y=0.75)
    diner(chair)
    take = api.simulate(7)
    api.bake(take)
    assert subjects(take, "sat") and not chair.animation_data


@pytest.mark.slow
def test_the_authors_keys_on_a_chair_play_on_and_outlast_the_bake(scene, set_table):
    chair = tucked()
    for frame, chair.location.x in ((1, 0.5), (20, 0.0), (330, 0.0), (350, -0.4)):
        chair.keyframe_insert("location", frame=frame)
    action = chair.animation_data.action
    diner(chair)
    first = api.simulate(15)
    for _ in range(2):
        api.bake(take := api.simulate(15))
        assert np.array_equal(take.positions, first.positions)
        assert place_at(chair, 1) == pytest.approx((0.5, 0.3, 0), abs=0.003)
        assert place_at(chair, frame_of(take, "sat", 3.6))[1] > 0.6
        assert place_at(chair, 360) == pytest.approx((-0.4, 0.3, 0), abs=0.003)
    scene.frame_set(frame_of(take, "sat", 3.6))
    api.clear_bake()
    assert chair.animation_data.action == action and not any(chair.delta_location)


@pytest.mark.slow
def test_a_scaled_instance_under_a_turned_parent_is_pulled_straight_back(scene, set_table):
    asset = bpy.data.collections.new("Asset")
    chair = tucked(y=0)
    asset.objects.link(chair), scene.collection.objects.unlink(chair)
    placed, parent = bpy.data.objects.new("Placed", None), made("Parent", [], turn=90)
    scene.collection.objects.link(placed)
    placed.instance_type, placed.instance_collection, placed.parent = "COLLECTION", asset, parent
    parent.scale, placed.scale = (2, 2, 2), (0.5, 0.5, 0.5)
    placed.location.x, placed.rotation_euler.z = 0.15, -np.pi / 2
    ana = diner(placed, 20, leaves=False)
    api.bake(api.simulate(9))
    assert place_at(placed, 210) == pytest.approx((0, EDGE + 0.25, 0), abs=0.04)
    assert joint(ana, "hips", 210)[:2] == pytest.approx((0, EDGE + 0.25), abs=0.06)


@pytest.mark.slow
def test_a_chair_of_loose_parts_is_pulled_out_whole(scene, set_table):
    parts = [sets.box("Part", *np.add(part, (0, 0.3, 0))) for part in CHAIR]
    parts[0].scale.x = 1.05
    before = np.array([place_at(part, 1) for part in parts])
    api.make_smart(parts, "CHAIR")
    assert np.array([place_at(part, 1) for part in parts]) == pytest.approx(before, abs=1e-5)
    api.populate("Crowd", count=1, seated=1, senses=False)
    api.bake(api.simulate(0.5))
    shifts = np.array([place_at(part, 1) for part in parts]) - before
    assert shifts == pytest.approx(np.tile((0, 0.35, 0), (len(parts), 1)), abs=0.04)


@pytest.mark.slow
def test_a_chair_is_not_pushed_in_on_someone_who_stands_by_it(scene, set_table):
    chair = tucked()
    diner(chair), api.add_agent("Ben", (-0.55, 0.65, 0))
    take = api.simulate(15)
    shift = placed_at(take.records, take.subjects.index(chair.name), take.frame_times).shift
    assert happened(take, "rose from") and shift[-1, 1] > 0.5


@pytest.mark.slow
def test_a_chair_stops_at_the_wall_behind_it(scene, set_table):
    chair = tucked()
    sets.box("Wall", (-0.3, 1.0, 0), (0.3, 1.1, 2.5))
    diner(chair, leaves=False, at=(2, 0.8, 0))
    take = api.simulate(8)
    api.bake(take)
    assert subjects(take, "sat")
    assert 0.65 < max(place_at(chair, frame)[1] for frame in range(1, 192, 3)) <= 1.0 - 0.22


@pytest.mark.slow
@pytest.mark.parametrize("fixed", ["unticked", "walled in"])
def test_nobody_is_seated_in_a_table_if_the_chair_cannot_move(scene, set_table, fixed):
    chair = tucked()
    if fixed == "unticked":
        api.set_action(chair, "Sit", pull_out=False)
    else:
        sets.box("Wall", (-0.3, 0.53, 0), (0.3, 0.6, 2.5))
    diner(chair, leaves=False)
    api.populate("Crowd", (0, 0, 0), 1, width=3, seated=1, senses=False)
    take = api.simulate(4)
    assert not (take.tracks.posture == Posture.SEATED).any()
    assert any("Nobody fits on 'Chair': 'Table'" in each for each in problems(take))


@pytest.mark.slow
def test_a_booth_stays_and_a_loose_bench_is_pulled_out(scene, set_table):
    booth, loose = made("Booth", sofa(1.2, 0.05), y=0.6), made("Bench", bench(1.2), y=-0.3)
    api.make_smart([booth, loose], "BENCH")
    ana = diner(booth, 20, leaves=False, at=(0.3, 0.4, 0))
    ben = diner(loose, 20, leaves=False, name="Ben", at=(2, -2, 0))
    api.bake(api.simulate(9))
    assert joint(ana, "spine", 210)[1] > EDGE + 0.15 and not booth.animation_data
    assert joint(ben, "spine", 210)[1] < -EDGE - 0.15
    assert joint(ben, "hips", 210)[1] == pytest.approx(place_at(loose, 210)[1], abs=0.05)


@pytest.mark.slow
def test_neighbours_at_a_full_table_all_sit_down_and_all_get_away(scene):
    room()
    made("Table", desk(2.0))
    for number, (x, side) in enumerate((x, side) for x in (-0.62, 0, 0.62) for side in (1, -1)):
        chair = tucked(x, 0.33 * side, 90 - 90 * side)
        diner(chair, 3 + number, name=f"Guest {number}", at=(2 * x, 2.5 * side, 0))
    take = api.simulate(26)
    assert len(happened(take, "sat")) == len(happened(take, "rose from")) == 6
    assert not problems(take) and np.linalg.norm(take.positions[-1], axis=1).min() > 2


@pytest.mark.slow
def test_passers_by_go_round_a_chair_that_is_pulled_out(scene, set_table):
    api.set_routing(wall_distance=0)
    tucked()
    api.populate("Sitter", (0, 0, 0), 1, width=3, seated=1, senses=False)
    api.add_key_location("Beyond", (-3, 0.8, 0))
    api.add_agent("Ben", (3, 0.8, 0), route=["Beyond"])
    take = api.simulate(7)
    x, y, _ = take.positions[:, take.names.index("Ben")].T
    assert x[-1] < -2 and y[np.abs(x) < 0.2].min() > EDGE + 0.25 + 0.22 + 0.15


@pytest.mark.slow
@pytest.mark.parametrize("after", [-0.8, 0.4, 1.8, 5.2, 6.5, 8.2, None])
def test_a_take_that_is_repeated_keeps_chair_and_sitter_together(scene, set_table, after):
    chair = tucked()
    ana = diner(chair)
    first = api.simulate(16)
    if after is None:
        api.lock_agent(ana)
    take = api.simulate(16) if after is None else replay_from(frame_of(first, "sat", after), 16)
    assert_together(take, chair)


@pytest.mark.slow
@pytest.mark.parametrize("after", [-0.6, 0.3, 6.3])
@pytest.mark.parametrize("upset", ["FLEE", "WATCH", "order"])
def test_whoever_is_interrupted_finishes_getting_in_or_out(scene, set_table, upset, after):
    chair, bell = tucked(), sets.box("Bell", (-0.1, -2.1, 1), (0.1, -1.9, 1.2))
    ana = diner(chair)
    api.tag(bell)
    api.add_reaction("Human", "WATCH" if upset == "order" else upset, ("loudness", ">=", 70))
    moment = happened(api.simulate(6), "sat")[0][0] + after
    with api.start_run(seconds=moment + 8) as run:
        run.advance(moment)
        if upset == "order":
            run.guide(ana, "GO_TO", (4, 4, 0))
        else:
            api.tag(bell, loudness=90)
    assert upset == "order" or happened(run.take, "reacted to")
    assert_together(run.take, chair, least=0)
    assert set(open_claims(run.take).values()) <= {"Ana"} and not problems(run.take)
    assert upset == "WATCH" or run.take.tracks.posture[-24:].min() == Posture.ON_FOOT


@pytest.mark.slow
@pytest.mark.parametrize("area", ["everywhere", "floor"])
@pytest.mark.parametrize("detected", [True, False])
def test_a_seated_crowd_has_its_feet_on_the_floor(scene, area, detected):
    floor = sets.floor(12, 12, z=3)
    api.detect_ground() if detected else api.set_walkable(floor)
    made("Table", desk(), z=3)
    api.make_smart([made("Chair", CHAIR, 0, 0.4, z=3), made("Stool", STOOL, 3, z=3)], "CHAIR")
    api.make_smart(made("Sofa", sofa(1.8), -3, 3, z=3), "BENCH")
    where = floor if area == "floor" else None
    api.populate("Seated", where, count=5, seated=1, senses=False)
    api.populate("Standing", where, count=150, senses=False)
    take = api.simulate(0.5)
    assert take.positions[..., 2] == pytest.approx(3, abs=0.01)
    assert (take.tracks.posture[-1] == Posture.SEATED).sum() == 5
    assert build(bpy.context).summary.endswith("all connected.")


@pytest.mark.slow
def test_someone_who_starts_in_a_booth_leaves_on_its_own_side_of_the_wall(scene):
    room()
    made("Table", desk(1.8))
    api.make_smart(made("Booth", sofa(1.8, 0.01), y=0.85), "BENCH")
    sets.box("Wall", (0.92, -7, 0), (0.97, 7, 2.5))
    api.add_key_location("Door", (-4, 0, 0))
    api.add_agent("Ana", (0.6, 0.66, 0), route=["Door"], delay=0.5)
    x = api.simulate(10).positions[:, 0, 0]
    assert x.max() < 0.9 and x[-1] < -3


@pytest.mark.parametrize("edited", [False, True])
def test_a_crowd_takes_seats_that_are_set_up_after_it_unless_it_was_edited(scene, edited):
    room()
    chairs = [made("Chair", CHAIR, x) for x in (0, 1, 2)]
    crowd = api.populate("Crowd", count=6, seated=0.5, senses=False)
    if edited:
        crowd.data.vertices[0].co = (-5, -5, 0)
    api.make_smart(chairs[:1], "CHAIR"), api.make_smart(chairs[1:], "CHAIR")
    assert (api.simulate(0.2).tracks.posture[-1] == Posture.SEATED).sum() == 3 * (not edited)
    assert (crowd.data.vertices[0].co[:] == (-5, -5, 0)) == edited


@pytest.mark.slow
def test_setting_up_and_populating_again_ignore_how_a_bake_has_pulled_a_chair(scene, set_table):
    chair = tucked()
    crowd = api.populate("Crowd", count=1, seated=1, senses=False)
    api.bake(first := api.simulate(0.5))
    assert place_at(chair, 1)[1] > 0.6
    api.make_smart(chair, "CHAIR"), api.set_crowd(crowd, seated=1)
    assert api.simulate(0.5).positions == pytest.approx(first.positions, abs=0.005)


def test_a_sit_gesture_from_the_first_frame_opens_on_a_chair_that_is_out(scene, set_table):
    chair, ana = made("Chair", CHAIR, y=0.3), api.add_agent("Ana", (0.7, 0.8, 0))
    api.add_cue(ana, "SIT", 0, 9, target=chair)
    for _ in range(2):
        api.bake(api.simulate(4))
        assert min(joint(ana, "spine", frame)[1] for frame in range(1, 96, 6)) > EDGE + 0.1
        assert joint(ana, "hips", 90)[:2] == pytest.approx(place_at(chair, 90)[:2], abs=0.05)
    api.clear_bake()
    assert place_at(chair, 90) == pytest.approx((0, 0.3, 0))
