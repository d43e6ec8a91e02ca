"""Feet, hands and cues, measured on what Blender plays."""

import bpy
import numpy as np
import pytest
import sets
from footfalls import (
    add_agents,
    import_character,
    joint_angles,
    kept_share,
    palm_of,
    play,
    take_for,
    walk_the_course,
)
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.rigs.settings import EXPRESSIONS
from ivihumans.ivihumans_addon.core.motion import face
from ivihumans.ivihumans_addon.core.motion.skeleton import LIMITS
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from paces import PACE_SECONDS, walk

HARDEST = ["0.4 m/s", "4.0 m/s", "walking turn", "turn on the spot", "upstairs", "downstairs"]


def assert_figures(agents, results):
    for agent, (pace, feet) in zip(agents, results.items(), strict=True):
        assert len(feet.slides) > 6 and feet.supported > 0.55, pace
        assert feet.slides.mean() < 0.01 and feet.slides.max() < 0.02, pace
        assert feet.sinking < 0.02 and feet.hovering < 0.02, pace
        assert kept_share(api.baked_rig(agent), PACE_SECONDS * 24) <= 0.5, pace


@pytest.mark.slow
def test_the_built_in_humans_feet_stay_planted(scene):
    assert_figures(*walk_the_course(HARDEST))


@pytest.mark.slow
def test_makehumans_feet_stay_planted(scene, test_data):
    rig = import_character(test_data / "characters" / "makehuman_mixamo.glb")
    assert_figures(*walk_the_course(HARDEST, rig))


@pytest.mark.slow
def test_no_flip_and_no_joint_past_its_limit_between_frames(scene):
    (agent,) = add_agents()
    api.add_cue(agent, "WAVE", 0.5)
    baking.bake(bpy.context, take_for([agent], [walk(3, 3.0, 2.0, heading=2.0)]))
    left = play([api.bone(agent, "hips")], 3)[:, 0, :3, 0]
    assert np.ptp(np.unwrap(np.arctan2(left[:, 1], left[:, 0]))) > 5
    assert np.linalg.norm(np.diff(left, axis=0), axis=1).max() < 0.05
    angles = joint_angles(agent, 3)[:, 1:]
    assert (angles > LIMITS[1:, :, 0] - 0.01).all() and (angles < LIMITS[1:, :, 1] + 0.01).all()


@pytest.mark.slow
def test_a_cup_is_picked_up_carried_and_put_down(scene):
    sets.floor(20, 20)
    cup = sets.box("Cup", (0.6, -0.24, 0.9), (0.68, -0.16, 1.0))
    table = sets.box("Table", (4.0, -0.5, 0.7), (5.0, 0.5, 0.75))
    (agent,) = add_agents()
    api.add_cue(agent, "PICK_UP", 0.5, target=cup)
    api.add_cue(agent, "PUT_DOWN", 6.5, target=table)
    take = take_for([agent], [walk(9, [(2.5, 0), (3, 1.1), (5.5, 1.1), (6, 0)])])

    def cup_at(seconds):
        scene.frame_set(1 + round(seconds * 24))
        return np.array(cup.matrix_world.translation)

    for _ in range(2):  # the second time, the cup is on the table when the bake begins
        assert not baking.bake(bpy.context, take).notes
        assert cup_at(1.4) == pytest.approx((0.64, -0.2, 0.95), abs=0.002)
        for seconds in (1.5, 4.3, 7.5):
            # The palm is on its side, 4 cm from its middle, and the grip is 1.8 cm off the palm.
            gap = np.linalg.norm(cup_at(seconds) - palm_of(agent, "right"))
            assert gap == pytest.approx(0.022, abs=0.008)
        assert cup_at(8.9) == pytest.approx((4.14, 0, 0.8), abs=0.02)
    baking.clear_bake(scene)
    assert cup.animation_data is None and cup_at(8.9) == pytest.approx((0.64, -0.2, 0.95))


@pytest.mark.slow
def test_a_chair_is_sat_on_facing_away_from_its_back(scene):
    sets.floor()
    parts = [sets.box_mesh((-0.22, -0.22, 0), (0.22, 0.22, 0.45))]
    parts += [sets.box_mesh((-0.22, 0.22, 0), (0.22, 0.26, 0.9))]
    faces = parts[0][1] + [[8 + corner for corner in quad] for quad in parts[1][1]]
    chair = sets.mesh_object("Chair", parts[0][0] + parts[1][0], faces)
    chair.location, chair.rotation_euler.z = (0.2, 0.8, 0), -np.pi / 2
    (agent,) = add_agents()
    api.add_cue(agent, "SIT", 0.5, 20, target=chair)
    baking.bake(bpy.context, take_for([agent], [walk(6)]))
    hips, knee = play([api.bone(agent, j) for j in ("hips", "left_lower_leg")], 6, 1)[-1, :, :3, 3]
    assert hips == pytest.approx((0.21, 0.8, 0.58), abs=0.04)
    assert knee[0] < hips[0] - 0.3


@pytest.mark.slow
def test_a_look_follows_another_agent_or_an_animated_object(scene):
    car = sets.box("Car", (4, -4, 1), (5, -3, 2))
    for frame, y in ((1, -4), (49, 4)):
        car.location.y = y
        car.keyframe_insert("location", frame=frame)
    watcher, fan, walker = add_agents(3)
    api.add_cue(watcher, "LOOK", 0, 4, target=car)
    api.add_cue(fan, "LOOK", 0, 4, target=walker)
    passing = walk(3, 2, heading=np.pi / 2, at=(4, -2))
    baking.bake(bpy.context, take_for([watcher, fan, walker], [walk(3), walk(3), passing]))
    sight = play([api.bone(agent, "left_eye") for agent in (watcher, fan)], 3, 1)[..., :3, 1]
    bearings = np.arctan2(sight[..., 1], sight[..., 0])
    assert (bearings[12] < -0.15).all()
    assert bearings[60] == pytest.approx(np.arctan2((4, 3), (4.5, 4)), abs=0.06)


def test_a_clip_plays_on_the_parts_chosen_and_an_expression_on_the_face(scene):
    source = humanoid("Unreal")
    source.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=1)
    (agent,) = add_agents()
    action = source.animation_data.action  # a T-pose
    api.add_cue(agent, "CLIP", 0, 2, action=action, parts=["LEFT_ARM"])
    api.add_cue(agent, "EXPRESSION", 0, 2, expression="surprised")
    baking.bake(bpy.context, take_for([agent], [walk(2, 1.0)]))
    scene.frame_set(25)
    assert palm_of(agent, "left")[2] > 1.3 > 1.0 > palm_of(agent, "right")[2]
    keys = next(c.data.shape_keys for c in api.baked_rig(agent).children if c.data.shape_keys)
    assert keys.key_blocks["jawOpen"].value == pytest.approx(0.45, abs=0.03)
    assert {item[0] for item in EXPRESSIONS} == face.EXPRESSIONS.keys()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("JUGGLE", 0), {}, "must be one of .*SIT"),
        (("REACH", 0), {}, "needs a target"),
        (("WAVE", float("nan")), {}, "finite"),
        (("WAVE", 0, -1), {}, "duration must be from"),
        (("POINT", 0), {"target": (1, 2)}, "a point"),
        (("CLIP", 0), {"action": "Nothing"}, "no action 'Nothing'"),
    ],
)
def test_a_bad_cue_is_refused_and_not_stored(scene, arguments, options, message):
    (agent,) = add_agents()
    with pytest.raises(AuthoringError, match=message):
        api.add_cue(agent, *arguments, **options)
    assert not agent.ivihumans_bake.cues


def test_a_deleted_target_is_named(scene):
    (agent,) = add_agents()
    api.add_cue(agent, "POINT", 1, target=(vase := sets.box("Vase", (1, 1, 1), (2, 2, 2))))
    vase.users_collection[0].objects.unlink(vase)
    with pytest.raises(AuthoringError, match="'Agent 0', Point at frame 25: 'Vase' is not in"):
        baking.bake(bpy.context, take_for([agent], [walk(2)]))
