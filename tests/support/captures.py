"""Motions to send, and what a receiver makes of them."""

from functools import cache

import numpy as np
from ivihumans.ivihumans_addon.core.geometry import length, unit
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.gait_phase import with_phase
from ivihumans.ivihumans_addon.core.motion.live.bvh import read_bvh
from ivihumans.ivihumans_addon.core.motion.live.capture import capture_of
from ivihumans.ivihumans_addon.core.motion.live.reference import REFERENCE, carried, joint_positions
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import EYES, UPPER_ARMS, Placement, Poses
from ivihumans.ivihumans_addon.core.motion.skeleton import BODY_JOINTS, INDEX, JOINTS, PARENTS
from ivihumans.ivihumans_addon.core.net.postures.codecs import decode_posture
from ivihumans.ivihumans_addon.core.world.tracks import Tracks

RATE = 24


@cache
def idle(test_data):
    return capture_of(read_bvh(test_data / "characters" / "idle.bvh"))


@cache
def walking(seconds=20, speed=1.34, bend=0.25):
    """The bake's own walk along a winding way, on the stage. `bend` is in radians a second."""
    count = seconds * RATE
    heading = bend * 2 * np.sin(np.arange(count) / RATE / 2) - np.pi / 2
    way = np.column_stack([np.cos(heading), np.sin(heading), 0 * heading])
    root, zero = np.cumsum(way * speed / RATE, axis=0)[:, None], np.zeros((count, 1))
    looks = np.full((count, 1), -1), np.full((count, 1, 3), np.nan)
    head = np.zeros((count, 1, 2))
    tracks = Tracks(0.0, np.zeros(3), root, heading[:, None], head, zero, zero + 1, *looks)
    motion = animate(with_phase(tracks, [7], [1.75]), {0: Performer(7, REFERENCE)}, count, RATE)[0]
    return carried(motion.poses, np.column_stack([motion.root[:, :2], motion.yaw]))


def frames(poses):
    return [poses.rows(slice(row, row + 1)) for row in range(len(poses.shift))]


def position_error(first, second):
    """(n,) the mean metres between their joints."""
    return length(joint_positions(first) - joint_positions(second)).mean(axis=1)


def sent(sender, poses):
    """A message or None for each frame."""
    return [sender.message(row / RATE, pose) for row, pose in enumerate(frames(poses))]


def received(messages, rate=RATE):
    shown = []
    for row, data in enumerate(messages):
        if data:
            posture, since = decode_posture(data), row
        shown.append(posture.pose((row - since) / rate))
    return Poses.joined(shown)


def size_and_error(sender, poses):
    """Bytes in all, and the mean metres between the joints that were meant and those shown."""
    messages = sent(sender, poses)
    return sum(map(len, filter(None, messages))), position_error(received(messages), poses).mean()


# Name, parent and offset in centimetres, with Y up, in a T-pose.
_SKELETON = [("Hips", -1, (0, 0, 0)), ("Spine", 0, (0, 12, 0)), ("Chest", 1, (0, 22, 0))]
_SKELETON += [("Neck", 2, (0, 20, 0)), ("Head", 3, (0, 10, 0))]
for _side, _sign in (("Left", 1), ("Right", -1)):
    _at = len(_SKELETON)
    _SKELETON += [
        (f"{_side}Arm", 2, (17 * _sign, 14, 0)),
        (f"{_side}ForeArm", _at, (29 * _sign, 0, 0)),
        (f"{_side}Hand", _at + 1, (25 * _sign, 0, 0)),
        (f"{_side}UpLeg", 0, (9 * _sign, -4, 0)),
        (f"{_side}Leg", _at + 3, (0, -42, 0)),
        (f"{_side}Foot", _at + 4, (0, -41, 0)),
    ]


def bvh_text(seconds=2, speed=0.0, rate=30, **turns):
    """A figure that glides forwards at `speed` m/s. `turns` are a joint's Z, X and Y degrees."""
    order = []

    def joint(index):
        name, _, offset = _SKELETON[index]
        order.append(name)
        places = "" if index else "Xposition Yposition Zposition "
        lines = [f"{'JOINT' if index else 'ROOT'} {name}", "{", "OFFSET {} {} {}".format(*offset)]
        lines.append(f"CHANNELS {3 if index else 6} {places}Zrotation Xrotation Yrotation")
        children = [each for each, (_, parent, _) in enumerate(_SKELETON) if parent == index]
        lines += [line for child in children for line in joint(child)]
        end = "0 -7 13" if "Foot" in name else "0 9 0"
        return lines + ([] if children else ["End Site", "{", f"OFFSET {end}", "}"]) + ["}"]

    lines, count = ["HIERARCHY", *joint(0)], round(seconds * rate)
    lines += ["MOTION", f"Frames: {count}", f"Frame Time: {1 / rate:.7f}"]
    angles = " ".join(str(angle) for name in order for angle in turns.get(name, (0, 0, 0)))
    return "\n".join(lines + [f"0 95 {100 * speed * n / rate} {angles}" for n in range(count)])


def pictures_in(path):
    """RGB frames of a video."""
    import av

    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def empty_wall(picture):
    """The portrait clip's wall, carried across its sitter from either side."""
    empty, share = picture.copy(), np.linspace(0, 1, 220)[:, None]
    empty[:, 130:350] = picture[:, 130:131] * (1 - share) + picture[:, 350:351] * share
    return empty


_ROKOKO = "Hips Spine1 Spine2 Spine3 Spine4 Spine5 Neck Neck2 Head".split()  # noqa: SIM905
_ROKOKO_LIMBS = "Eye Shoulder Arm ForeArm Hand Thigh Shin Foot Toe".split()  # noqa: SIM905
_ROKOKO += [side + limb for side in ("Left", "Right") for limb in _ROKOKO_LIMBS]
Y_UP = rotations.about(rotations.X, -np.pi / 2)


def bone_axes(kind):
    """(j, 4) for each joint, the axes that a program gives its bone in the zero pose."""
    skeleton, random = REFERENCE.skeleton, np.random.default_rng(5)
    if kind == "heap":
        return unit(random.normal(size=(BODY_JOINTS, 4)))
    if kind == "upright":
        return np.tile(rotations.inverse(Y_UP), (BODY_JOINTS, 1))
    y = unit(skeleton.tips - skeleton.joints)[:BODY_JOINTS]
    if kind == "mirrored X":
        y[["right" in name for name in JOINTS[:BODY_JOINTS]]] *= -1
    z = unit(np.cross(rotations.X + 0.01 * rotations.Y, y))
    z[[INDEX["left_shoulder"], INDEX["right_shoulder"]]] = unit(
        np.cross(rotations.Y, y[[INDEX["left_shoulder"], INDEX["right_shoulder"]]])
    )
    axes = [np.cross(y, z), y, z] if kind == "along Y" else [y, z, np.cross(y, z)]
    return rotations.from_matrix(np.stack(axes, -1))


def written_bvh(poses, kind="upright", world=Y_UP):
    """These poses of the reference body in centimetres, whatever the axes of its bones."""
    axes, skeleton, placement = bone_axes(kind), REFERENCE.skeleton, Placement(REFERENCE, poses)
    turns = [rotations.multiply(world, placement.rotation(j), axes[j]) for j in range(BODY_JOINTS)]
    columns = [100 * rotations.rotate(world, placement.position(0))]

    def offset(joint, point):
        own = rotations.rotate(rotations.inverse(axes[joint]), point - skeleton.joints[joint])
        return "OFFSET {:.4f} {:.4f} {:.4f}".format(*100 * own)

    def joint(index):
        parent = PARENTS[index]
        above = rotations.inverse(turns[parent]) if index else rotations.IDENTITY
        own = rotations.continuous(rotations.multiply(above, turns[index]))
        columns.append(np.degrees(rotations.to_euler(own, "XYZ"))[:, ::-1])
        lines = [f"{'JOINT' if index else 'ROOT'} {_ROKOKO[index]}", "{"]
        lines.append(offset(parent, skeleton.joints[index]) if index else "OFFSET 0 0 0")
        places = "3" if index else "6 Xposition Yposition Zposition"
        lines.append(f"CHANNELS {places} Zrotation Yrotation Xrotation")
        children = [c for c in np.flatnonzero(PARENTS[:BODY_JOINTS] == index) if c not in EYES]
        lines += [line for child in children for line in joint(child)]
        end = ["End Site", "{", offset(index, skeleton.tips[index]), "}"]
        return lines + ([] if children else end) + ["}"]

    lines = ["HIERARCHY", *joint(0), "MOTION", f"Frames: {len(poses.shift)}"]
    rows = [" ".join(f"{value:.4f}" for value in row) for row in np.hstack(columns)]
    return "\n".join([*lines, f"Frame Time: {1 / RATE:.7f}", *rows]) + "\n"


def t_pose(count=1):
    poses = Poses.zero(count)
    poses.angles[list(UPPER_ARMS), :, 1] = [[-np.pi / 2], [np.pi / 2]]
    return poses
