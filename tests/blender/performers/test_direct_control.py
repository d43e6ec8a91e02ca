import subprocess

import bpy
import numpy as np
import pytest
import sets
from captures import bvh_text, walking
from commands import COMMAND, process
from footfalls import play
from ivihumans import api, client
from ivihumans.ivihumans_addon.core.motion.live.inference import Effector, Effectors
from ivihumans.ivihumans_addon.core.motion.live.reference import joint_positions, relaxed
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX
from ivihumans.ivihumans_addon.core.net.postures import codecs
from ivihumans.ivihumans_addon.core.net.postures.reckoning import Sender
from ivihumans.ivihumans_addon.core.performers.relayed import Relayed
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from serving import party, within

SOUTH = -np.pi / 2  # the heading at which the stage's axes are the world's


@pytest.fixture
def ana(scene):
    api.set_walkable(sets.floor(16, 16))
    return api.add_agent("Ana", (0, 0, 0), heading=SOUTH, height=1.75)


def places(agent, seconds, *joints):
    """(frames, joints, 3)"""
    return play([api.bone(agent, joint) for joint in joints], seconds, 1)[:, :, :3, 3]


def written(tmp_path, **options):
    (path := tmp_path / "motion.bvh").write_text(bvh_text(**options))
    return path


def arm_out(side):
    pose = relaxed()
    pose.angles[INDEX[f"{side}_upper_arm"], 0] = (0, -1.57 if side == "left" else 1.57, 0)
    return codecs.encode_angles(codecs.channels_of(pose, False))


@pytest.mark.slow
def test_a_reckoned_walk_takes_the_agent_along_and_bakes_as_it_was_performed(ana):
    poses, sender = walking(4), Sender()
    with party() as here:
        driver = here.join(agent="Ana", control="direct", every=0)
        for row in range(72):
            if data := sender.message(row / 24, poses.rows(slice(row, row + 1))):
                driver.send_posture(data)
            here.advance(1 / 24)
    api.bake(take := here.run.take)
    joints = ("hips", "left_foot", "right_foot")
    meant = joint_positions(poses)[:72, [INDEX[joint] for joint in joints]]
    meant -= poses.shift[0] * (1, 1, 0)
    turn = -poses.angles[0, 0, 2]
    meant[..., :2] = meant[..., :2] @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
    assert np.linalg.norm(take.positions[-1, 0, :2] - meant[-1, 0, :2]) < 0.2
    assert np.linalg.norm(places(ana, 3, *joints) - meant, axis=2).mean() < 0.025


@pytest.mark.slow
def test_two_drivers_share_a_body_that_walks_on_by_itself_and_is_given_back(ana):
    api.add_key_location("Door", (0, -7, 0))
    bo = api.add_agent("Bo", (0, 2, 0), heading=SOUTH, route=["Door"])
    with party() as here:
        left, right = (
            here.join(agent="Bo", control="direct", parts=[f"{side}_arm"], every=0)
            for side in ("left", "right")
        )
        guest, relayed = here.join(role="guest"), Relayed()
        left.send_posture(arm_out("left"))
        right.send_posture(arm_out("right"))
        here.advance(1)
        relayed.update(guest.world.payloads, guest.world.time)
        assert [len(puppet.drives) for puppet in relayed.puppets.values()] == [2]
        here.ask(right, "control", control="guided")
        here.advance(1)
        # The client itself refuses what the server would drop it for.
        with pytest.raises(client.Refused, match="malformed posture"):
            left.send_posture(arm_out("left")[:-1])
        left._send(b"\x01" + arm_out("left")[:-1])
        assert "too soon" in here.ending(left)[1]
        here.advance(1)
        relayed.update(guest.world.payloads, guest.world.time)
        assert not relayed.puppets
    api.bake(here.run.take)
    hands = places(bo, 3, "hips", "left_hand", "right_hand")
    raised = hands[:, 1:, 2] - hands[:, :1, 2] > 0.3
    assert raised[[12, 40, 66]].tolist() == [[True, True], [True, False], [False, False]]
    assert hands[-1, 0, 1] < -0.5


@pytest.mark.slow
def test_a_head_and_hands_crouch_and_step_the_whole_body(ana):
    still = np.array([[1.0, 0, 0, 0]])
    with party() as here:
        driver = here.join(agent="Ana", control="direct", every=0)
        for row in range(72):
            at = np.array([[0, -min(row, 36) / 36, 1.62 - 0.5 * np.clip(row / 12 - 3.5, 0, 1)]])
            hands = (Effector(at + np.array([x, -0.25, -0.35]), still) for x in (0.25, -0.25))
            driver.send_posture(codecs.encode_effectors(Effectors(Effector(at, still), *hands)))
            here.advance(1 / 24)
    api.bake(here.run.take)
    eye, hand, foot = places(ana, 3, "left_eye", "left_hand", "left_foot").transpose(1, 0, 2)
    assert np.allclose(eye[0, 2] - eye[-1, 2], 0.5, atol=0.05)
    assert np.allclose(hand[-1] - eye[-1], (0.22, -0.25, -0.35), atol=0.06)
    assert foot[-1, 1] < -0.6 and foot[-1, 2] < 0.15 and foot[:36, 2].max() > 0.11


@pytest.mark.slow
def test_a_stream_halts_the_route_and_a_wall_halts_the_stream(ana, tmp_path):
    sets.box("Wall", (-2, -1.7, 0), (2, -1.5, 2))
    api.add_key_location("Door", (5, 0, 0))
    bo = api.add_agent("Bo", (0, 0.8, 0), heading=SOUTH, route=["Door"])
    bpy.data.objects.remove(ana)
    api.add_stream(bo, written(tmp_path, seconds=3, speed=1.2))
    way = api.simulate(seconds=9).positions[:, 0]
    assert np.abs(way[:72, 0]).max() < 0.1 and -1.5 < way[70, 1] < -1.0
    assert way[-1, 0] > 4


@pytest.mark.slow
def test_streams_blend_by_weight_at_any_scale_and_survive_simulating_from_a_frame(scene, tmp_path):
    scene.unit_settings.scale_length, scene.render.fps = 0.01, 30
    api.set_walkable(sets.floor(800, 800))
    ana = api.add_agent("Ana", (0, 0, 0))
    api.add_stream(ana, written(tmp_path), parts=["left_arm"])
    api.add_stream(ana, written(tmp_path), parts=["right_arm"], weight=0.5)
    api.simulate(seconds=2)
    ana.ivihumans_performers.streams.clear()
    api.bake(api.simulate_from(31, seconds=2))
    joints = places(ana, 2, "left_upper_arm", "left_hand", "right_upper_arm", "right_hand")
    arms = joints[:, 1::2] - joints[:, ::2]
    rise = np.degrees(np.arccos(-arms[..., 2] / np.linalg.norm(arms, axis=2)))
    assert np.allclose(rise[15], (90, 50), atol=8) and rise[55].max() < 25


@pytest.mark.slow
def test_a_retimed_performance_bakes_at_its_new_pace(ana, tmp_path):
    api.add_stream(ana, written(tmp_path, seconds=1), parts=["left_arm"])
    api.simulate(seconds=3)
    api.bake(api.retime_path(ana, 25, 45, ripple=True))
    assert (places(ana, 2.5, "left_hand")[[2, 30, 42, 58], 0, 2] > 1.35).tolist() == [1, 1, 1, 0]


def test_mistakes_name_their_mend_and_store_nothing(ana, tmp_path):
    good = written(tmp_path)
    for options, words in [
        ({"path": tmp_path / "none.bvh"}, "Agent 'Ana': There is no BVH file"),
        ({"path": good, "parts": ["tail"]}, "'tail' is no part"),
        ({"path": good, "weight": 2}, "weight"),
        ({"path": good, "message": "SMOKE"}, "message must be"),
    ]:
        with pytest.raises(AuthoringError, match=words):
            api.add_stream(ana, **options)
    assert not ana.ivihumans_performers.streams
    api.add_stream(ana, good)
    good.unlink()
    with pytest.raises(AuthoringError, match="There is no BVH file"):
        api.simulate(seconds=1)


@pytest.mark.slow
def test_the_command_plays_a_real_capture_as_blenders_own_importer_reads_it(ana, test_data):
    file = test_data / "characters" / "idle.bvh"
    with api.serve(3, port=0, lockstep=True, wait_for=1) as run:
        command = ("drive", "bvh", file, "--agent", "Ana", "--address", run.address)
        with process(*COMMAND, *command, token=run.token, stderr=subprocess.PIPE) as driver:
            run.advance(3, until=within(90))
            take = run.finish()
            assert "The run has ended. Sent" in driver.stderr.read() and driver.wait() == 0
    api.bake(take)
    names = {"left_upper_arm": "upper_arm.L", "left_lower_arm": "forearm.L"}
    names |= {"right_upper_arm": "upper_arm.R", "right_lower_arm": "forearm.R"}
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    bpy.ops.import_anim.bvh(filepath=str(file))
    source = bpy.context.object.pose.bones
    bones = [*(api.bone(ana, joint) for joint in names), *(source[n] for n in names.values())]
    ours, theirs = np.split(play(bones, 3, 1)[:, :, :3, 1], 2, axis=1)
    # The capture begins 8.3 degrees to one side, and the agent straight ahead.
    cos, sin = np.cos(np.radians(8.3)), np.sin(np.radians(8.3))
    theirs = theirs @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]
    assert np.degrees(np.arccos(np.clip((ours * theirs).sum(axis=2), -1, 1))).mean() < 4
