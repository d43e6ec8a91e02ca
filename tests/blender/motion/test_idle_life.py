"""Idle life in a bake: its settings, hands on real skin, leaning, bags, instances and turns."""

from itertools import pairwise

import bpy
import idlers
import numpy as np
import pytest
import sets
from furnishings import chair, happened, problems, room, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.bake.outdated import outdated_bake
from ivihumans.ivihumans_addon.blender.pipeline.cast.idle_life import allowed_poses
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from seats import joint

pytestmark = pytest.mark.slow
SOUTH = -np.pi / 2


def person(name, at, poses=None, **look):
    agent = api.add_agent(name, at, SOUTH, senses=False)
    api.set_look(agent, kind="GENERATED", **{"carries": "NONE"} | look)
    if poses is not None:
        api.set_idle_life(agent, idle_poses=poses)
    return agent


def moves(who, bone, frames):
    return np.ptp([joint(who, bone, frame) for frame in frames], axis=0).max()


def test_it_is_on_by_default_and_can_be_limited_or_turned_off(scene):
    room()
    lively, swaying, still = (
        person("A", (-2, 0, 0)),
        person("B", (0, 0, 0), ()),
        person("C", (2, 0, 0)),
    )
    api.set_idle_life(still, idle_life=False)
    api.simulate(40)
    api.bake()
    frames = range(1, 960, 48)
    assert moves(lively, "right_hand", frames) > 0.15 > moves(swaying, "right_hand", frames)
    assert moves(swaying, "hips", frames) > 0.02 and moves(still, "right_hand", frames) < 0.01
    assert not outdated_bake(scene)
    api.set_idle_life(lively, idle_poses=["POCKETS"])
    assert "'A'" in outdated_bake(scene)
    with pytest.raises(Exception, match="idle_poses must be one of"):
        api.set_idle_life(lively, idle_poses=["JUGGLE"])


@pytest.mark.parametrize("build", [-1, 1])
def test_hands_rest_on_the_skin_and_on_the_table(scene, build):
    room()
    chair("Chair", 3, 0)
    top, poses = table("Table", 3, -0.6), ("FOLD_ARMS", "CLASP", "HANDS_BEHIND", "HANDS_ON_HIPS")
    stands, sits = (
        person("A", (0, 0, 0), (), build=build),
        person("B", (3, 0, 0.46), (), build=build),
    )
    for number, pose in enumerate(poses):
        api.add_gesture(stands, "POSE", 2.5 * number, 2.5, parameters={"pose": pose})
    api.add_gesture(sits, "POSE", 2.5, 2.5, parameters={"pose": "ELBOWS"})
    api.simulate(10)
    api.bake()
    gaps = {}
    for number, pose in enumerate(poses):
        scene.frame_set(60 * number + 31)
        gaps[pose] = idlers.hand_gaps(api.baked_rig(stands))
        if number < 2:
            gaps[number] = idlers.hand_gaps(api.baked_rig(sits), [top] * number)
    assert np.abs(list(gaps.values())).max() < 0.025, gaps


def test_lean_walks_to_a_wall_or_a_rail_and_says_when_there_is_none(scene):
    room()
    wall, rail = (
        sets.box("Wall", (1, 2, 0), (4, 2.1, 2.4)),
        sets.box("Rail", (-4, 2, 1.02), (-1, 2.05, 1.07)),
    )
    agents = [
        person(name, (x, y, 0), ()) for name, x, y in (("A", 2, -1), ("B", -2, -1), ("C", 0, -4))
    ]
    for agent, target in zip(agents, (wall, rail, None), strict=True):
        api.add_step(agent, "LEAN", target, seconds=20)
    take = api.simulate(8)
    api.bake()
    scene.frame_set(180)
    body = bpy.data.objects["A Body"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    back = max((body.matrix_world @ vertex.co).y for vertex in body.data.vertices)
    assert back == pytest.approx(2, abs=0.025)
    assert joint(agents[1], "left_lower_arm", 180)[1:] == pytest.approx((2.025, 1.1), abs=0.04)
    assert ["no wall or rail" in each for each in problems(take)] == [True]


@pytest.mark.parametrize("carries", ["BACKPACK", "SHOULDER_BAG"])
def test_a_bag_stands_on_the_floor_while_its_owner_sits_and_is_worn_again(scene, carries):
    room()
    agent, away = person("A", (1, 0, 0), carries=carries), api.add_key_location("Away", (3, 0, 0))
    api.add_step(agent, "SIT", chair("Chair", 0, 0), seconds=3)
    api.add_step(agent, "GO_TO", away)
    (sat,) = (each.cue for each in cues_of(api.simulate(11)) if each.cue.gesture.seats)
    for _ in range(2):
        api.bake()
        bags = [obj for obj in scene.objects if "Bag" in obj.name]
        assert sorted(obj.name for obj in bags) == ["A Bag", "A Worn Bag"]
    for frame, shown in ((1, "A Worn Bag"), (263, "A Worn Bag"), (round(24 * sat.middle), "A Bag")):
        scene.frame_set(frame)
        assert [obj.name for obj in bags if not obj.hide_render] == [shown]
    bag = bpy.data.objects["A Bag"]
    assert min((bag.matrix_world @ v.co).z for v in bag.data.vertices) == pytest.approx(0, abs=0.01)
    assert bpy.data.objects["A Worn Bag"].find_armature() == api.baked_rig(agent)
    api.clear_bake()
    assert not [obj for obj in scene.objects if "Bag" in obj.name]


def test_a_character_with_a_sword_does_not_fold_its_arms(scene, test_data):
    room()
    bpy.ops.import_scene.gltf(filepath=str(test_data / "characters" / "Knight.glb"))
    rig = next(obj for obj in bpy.context.selected_objects if obj.type == "ARMATURE")
    api.add_agent("Knight", (0, 0, 0), rig=rig, senses=False)
    (member,) = members(scene)
    assert allowed_poses(member, None) == {"LEAN_BACK", "CROSS_LEGS", "LOOK_ABOUT", "NOD"}


def test_instances_of_one_body_idle_each_in_its_own_way(scene):
    room()
    crowd = api.populate("Waiting", (0, 0, 0), 4, width=8, activity="WAIT", senses=False)
    api.set_look(crowd, kind="GENERATED")
    scene.ivihumans_instances.variety = 1
    take = api.simulate(60)
    api.bake(method="INSTANCES")
    tracks = idlers.instanced_tracks(take, idlers.MINUTE)
    assert max(map(idlers.looping, tracks)) < 0.5 > max(map(idlers.in_step, tracks, tracks[1:]))
    assert np.median([np.ptp(track, axis=0).max() for track in tracks]) > 0.15
    assert max(np.abs(np.diff(track, axis=0)).max() for track in tracks) < 0.13


def test_scripted_lines_take_turns_unless_they_are_pinned_or_a_chorus(scene):
    room(30)
    scripts = [
        ("Good morning to you.", "Hello there.", None),
        ("Hooray!", "Hooray!", None),
        ("Let me finish.", "No!", 3),
    ]
    for row, (first, second, frame) in enumerate(scripts):
        one, other = (
            person(f"A{row}", (0, 8 * row - 8, 0)),
            person(f"B{row}", (1.2, 8 * row - 8, 0)),
        )
        api.add_step(one, "SAY", text=first)
        api.add_step(one, "SAY", text="And another thing.")
        api.add_step(other, "SAY", text=second, frame=frame)
    take = api.simulate(8)
    lines = sorted(
        (c.cue.start, c.cue.end, c.agent) for c in cues_of(take) if take.names[c.agent][1] == "0"
    )
    assert [take.names[agent] for *_, agent in lines] == ["A0", "B0", "A0"]
    assert all(before[1] <= after[0] + 1e-6 for before, after in pairwise(lines))
    assert all(happened(take, "said", name)[0][0] < 0.3 for name in ("B1", "B2"))
