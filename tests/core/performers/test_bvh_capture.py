import re

import numpy as np
import pytest
from captures import Y_UP, bvh_text, idle, t_pose, walking, written_bvh
from ivihumans.ivihumans_addon.core.geometry import length, unit
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.live.bvh import parse_bvh, read_bvh
from ivihumans.ivihumans_addon.core.motion.live.capture import capture_of
from ivihumans.ivihumans_addon.core.motion.live.reference import (
    joint_positions,
    seen_from,
    travel_of,
)
from ivihumans.ivihumans_addon.core.motion.pose import Poses
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, PARENTS
from ivihumans.ivihumans_addon.core.problems import AuthoringError


def capture(text):
    return capture_of(parse_bvh(text, "test.bvh"))


def test_limbs_point_as_in_the_file_and_the_figure_goes_forwards_on_the_ground():
    made = capture(bvh_text(speed=1, LeftArm=(-80, 0, 0), RightForeArm=(90, 0, 0)))
    joints = dict(zip(INDEX, joint_positions(made.at(1.5))[0], strict=False))
    assert made.seconds == pytest.approx(2)
    assert joints["hips"][1] == pytest.approx(-1.5, abs=0.02)
    assert joints["left_foot"][2] == pytest.approx(0.085, abs=0.005)
    assert np.allclose(joints["left_hand"] - joints["left_upper_arm"], (0.09, 0, -0.53), atol=0.02)
    # This elbow bends about an axis that no hinge has.
    assert np.allclose(
        joints["right_hand"] - joints["right_upper_arm"], (-0.29, 0, -0.25), atol=0.02
    )


def test_a_loop_goes_on_from_where_it_ended_with_no_jump(test_data):
    for made in (capture(bvh_text(speed=1)), idle(test_data)):
        poses = Poses.joined(
            [made.at(made.seconds + time) for time in np.arange(-0.3, 0.7, 1 / 24)]
        )
        assert np.abs(np.diff(joint_positions(poses), axis=0)).max() < 0.08
    assert capture(bvh_text(speed=1)).at(7).shift[0, 1] == pytest.approx(-7, abs=0.15)


def test_the_feet_of_a_real_capture_move_only_as_the_performers_did(test_data):
    bvh = read_bvh(test_data / "characters" / "idle.bvh")
    theirs = bvh.matrices(slice(None))[:, bvh.rig.index["foot.L"], :3, 3]
    ours = joint_positions(idle(test_data).poses)[:, INDEX["left_foot"]]
    moved = [np.linalg.norm(each - each[0], axis=1) for each in (theirs, ours)]
    assert np.abs(moved[0] * 0.83 / 0.673 - moved[1]).mean() < 0.005


def assert_plays(made, poses, within):
    meant = joint_positions(seen_from(poses, travel_of(poses)[:1]))
    assert length(joint_positions(made.poses) - meant).mean(axis=0).max() < within


@pytest.mark.parametrize("world", [Y_UP, rotations.IDENTITY], ids=["Y up", "Z up"])
@pytest.mark.parametrize("kind", ["upright", "along X", "mirrored X", "along Y", "heap"])
def test_whatever_the_zero_pose_and_the_way_up_the_motion_is_the_same(kind, world):
    poses = walking(4)
    made = capture(written_bvh(poses, kind, world))
    assert_plays(made, poses, 0.05)
    # Positions do not show a head, a hand or a foot that is twisted.
    for name in ("head", "left_hand", "right_hand", "left_foot", "right_foot"):
        assert length(made.poses.angles - poses.angles)[INDEX[name]].mean() < 0.25, name


@pytest.mark.parametrize("kind", ["upright", "along X"])
def test_someone_who_lies_on_the_floor_is_not_stood_up(kind):
    poses = Poses.zero(5)
    poses.angles[0, :, 0], poses.shift[:] = -np.pi / 2, (0, 0.4, -0.85)
    assert joint_positions(capture(written_bvh(poses, kind)).poses)[..., 2].max() < 0.25


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["upright", "along X"])
def test_a_t_pose_before_the_motion_is_left_out(kind):
    poses = seen_from(walking(4), travel_of(walking(4))[:1])
    for count in (1, 30):
        made = capture(written_bvh(Poses.joined([t_pose(count), poses]), kind))
        assert_plays(made, poses, 0.05)
    lowering = Poses.joined([t_pose(), poses.rows(slice(1))]).at(np.linspace(0, 1, 18))
    made = capture(written_bvh(Poses.joined([t_pose(24), lowering, poses]), kind))
    assert made.seconds == pytest.approx(4, abs=0.25)
    assert joint_positions(made.poses)[:, INDEX["left_hand"], 2].max() < 1.05


def test_a_t_pose_a_few_frames_before_raised_arms_is_left_out():
    guard = Poses.zero(24)
    guard.angles[[INDEX["left_upper_arm"], INDEX["right_upper_arm"]], :, 0] = -1.4
    way = Poses.joined([t_pose(), guard]).at(np.arange(5) / 5)
    made = capture(written_bvh(Poses.joined([way, guard])))
    assert joint_positions(made.poses)[:, INDEX["left_hand"], 0].max() < 0.25


def test_position_channels_may_count_from_the_offset():
    text = bvh_text(0.2, 1, LeftArm=(-80, 5, 0))
    head, rows = text.split("Frame Time: 0.0333333\n")
    head = head.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
    turns = np.loadtxt(rows.splitlines()).reshape(6, -1, 3)
    columns = [
        turns[:, 0],
        turns[:, 1],
        *(np.pad(t, ((0, 0), (3, 0))) for t in turns.swapaxes(0, 1)[2:]),
    ]
    rows = "\n".join(" ".join(map(str, row)) for row in np.hstack(columns))
    made = capture(f"{head}Frame Time: 0.0333333\n{rows}")
    assert np.allclose(joint_positions(made.poses), joint_positions(capture(text).poses))


@pytest.mark.parametrize("kind", ["upright", "along X", "mirrored X", "along Y", "heap"])
def test_joints_without_names_are_played_rightly_or_refused(kind):
    numbers = iter(range(99))
    text = re.sub(
        r"(ROOT|JOINT) \w+", lambda m: f"{m[1]} j{next(numbers)}", written_bvh(walking(4), kind)
    )
    try:
        assert_plays(capture(text), walking(4), 0.06)
    except AuthoringError as error:
        assert kind != "upright" and "as Mixamo or Rigify does" in str(error)


def test_arms_that_go_out_again_and_again_are_the_motion():
    flap = Poses.joined([t_pose(), Poses.zero(1)]).at(0.5 - 0.5 * np.cos(np.arange(96) / 4))
    assert capture(written_bvh(flap)).seconds == pytest.approx(4)


@pytest.mark.parametrize("kind", ["upright", "along X"])
def test_a_skeleton_with_its_sides_swapped_is_refused(kind):
    text = written_bvh(walking(4), kind)
    with pytest.raises(AuthoringError, match="mirrored or mistaken"):
        capture(text.replace("Left", "?").replace("Right", "Left").replace("?", "Right"))


@pytest.mark.parametrize("name", ["accad/Male1_B3_Walk", "accad/Female1_A01_Stand", "cmu/02_03"])
def test_the_limbs_of_real_captures_slope_as_in_the_file(test_data, name):
    bvh = read_bvh(test_data / "motion" / f"{name}.bvh")
    ours = joint_positions(capture_of(bvh).poses)
    theirs = bvh.matrices(slice("cmu" in name, None))[..., :3, 3]  # It opens with a T-pose.
    assert len(ours) == len(theirs) and 1.45 < np.median(ours[:, INDEX["head"], 2]) < 1.6
    ends = {"left_lower_arm": "LeftForeArm", "right_hand": "RightHand", "left_foot": "LeftFoot"}
    for joint, bone in ((INDEX[joint], bvh.rig.index[bone]) for joint, bone in ends.items()):
        slope = unit(ours[:, joint] - ours[:, PARENTS[joint]])[:, 2]
        meant = unit(theirs[:, bone] - theirs[:, bvh.rig.parents[bone]])[:, 1]
        assert np.degrees(np.abs(np.arcsin(slope) - np.arcsin(meant))).mean() < 7


def test_other_spellings_give_the_same_motion(tmp_path):
    text = bvh_text(0.2, 1, LeftArm=(-80, 5, 0))
    other = "\ufeff" + text.replace("\n{", " {").replace(" ", "\t ").replace("\n", " \r\n\r\n")
    (path := tmp_path / "a b.bvh").write_bytes(other.replace("End\t Site", "END SITE").encode())
    assert np.array_equal(capture_of(read_bvh(path)).poses.angles, capture(text).poses.angles)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("HIERARCHY", "glTF", "line 1: expected HIERARCHY"),
        ("Frames: 6", "Frames: 9", "has 6 frames, but 'Frames:' says 9"),
        ("Frames: 6", "Frames: 900000", "1 to 50,000 frames"),
        ("Time: 0.0333333", "Time: 0", "a frame must last"),
        ("Time: 0.0333333", "Time: 0,0333333", "Write numbers as -1.5"),
        ("0 95", "nan 95", "not finite"),
        ("0 95", "95", "expected 54 numbers"),
        ("Zrotation", "Wrotation", "line 5: CHANNELS"),
        ("}\nMOTION", "MOTION", "'MOTION' does not belong"),
        ("OFFSET 0 -42 0", "OFFSET 0 0 0", "no humanoid"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, words):
    with pytest.raises(AuthoringError, match=words):
        capture(bvh_text(0.2).replace(old, new))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_mutated_file_is_refused_or_finite():
    random, lines, refused = np.random.default_rng(3), bvh_text(0.1).split("\n"), 0
    for _ in range(80):
        mutant, (at, other) = list(lines), random.integers(len(lines), size=2)
        mutant[at] = ["", lines[other], lines[at][: other % 12], "OFFSET 0 0 0"][other % 4]
        try:
            assert np.isfinite(joint_positions(capture("\n".join(mutant)).poses)).all()
        except AuthoringError:
            refused += 1
    assert 25 < refused < 80
