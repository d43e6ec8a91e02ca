import numpy as np
import pytest
from captures import bvh_text, idle
from ivihumans.ivihumans_addon.core.body.live.bvh import parse_bvh, read_bvh
from ivihumans.ivihumans_addon.core.body.live.capture import capture_of
from ivihumans.ivihumans_addon.core.body.live.reference import joint_positions
from ivihumans.ivihumans_addon.core.body.pose import Poses
from ivihumans.ivihumans_addon.core.body.skeleton import INDEX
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
