"""A gait laboratory: the same measures of captured walkers and of the generated gait.

Everything is taken from where the joints are, so that it does not depend on a skeleton's axes.
Lengths and speeds are scaled to legs of the usual length, and angles are in degrees.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from ivihumans.ivihumans_addon.core.geometry import length, turned, unit
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.live.bvh import read_bvh
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import Physique, Placement
from ivihumans.ivihumans_addon.core.motion.signals import sampled, smooth
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, SIDES, skeleton_of
from ivihumans.ivihumans_addon.core.motion.steady import steady_tracks
from ivihumans.ivihumans_addon.core.motion.style import Style
from outside_data import DATA

CAPTURES = DATA / "motion"
AVERAGE = Physique(skeleton_of(1.75))
LEG = 0.83  # metres from hip to ankle at 1.75 m
SAMPLES = 50  # of a stride
_CMU_UNIT = 0.056444
_Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
# Each point as we name its joint, as BVH files do, and as the end of a bone of an ASF file.
_POINTS = {
    "hip": ("upper_leg", "UpLeg", "hipjoint"),
    "knee": ("lower_leg", "Leg", "femur"),
    "ankle": ("foot", "Foot", "tibia"),
    "ball": ("toes", "ToeBase", "foot"),
    "shoulder": ("upper_arm", "Arm", "clavicle"),
    "elbow": ("lower_arm", "ForeArm", "humerus"),
    "wrist": ("hand", "Hand", "radius"),
}
# By person. CMU numbers sessions: those that are joined here have much the same bones.
FITTED = {
    "CMU 6, 10": "06_01 10_04",
    "CMU 7, 38": "07_01 07_02 07_03 07_04 07_05 07_12 38_01 38_02",
    "CMU 9": "09_01 09_02 09_03",
    "CMU 16": "16_15 16_16 16_21 16_22 16_31 16_32 16_47 16_58 16_35 16_36 16_45 16_46 16_55",
    "CMU 26, 29": "26_01 29_01",
    "ACCAD man": "Male1_B3_Walk Male1_B1_StandToWalk Male1_B2_WalkToStand Male1_C01_StandToRun",
}
HELD_OUT = {
    "CMU 2": "02_01 02_02 02_03",
    "CMU 5": "05_01",
    "CMU 8, 39": "08_01 08_02 08_03 08_04 39_01 39_02",
    "ACCAD woman": "Female1_B03_Walk1 Female1_B01_StandToWalk Female1_B02_WalkToStand",
}
BANDS = ((0.5, 0.85), (0.85, 1.15), (1.15, 1.45), (1.45, 2.0), (2.4, 3.1), (3.1, 4.3))  # m/s


class Recording(NamedTuple):
    rate: float
    points: dict  # (2, n, 3) metres, left and right, with Z up
    pelvis: np.ndarray  # (n, 3) the way that it faces

    @property
    def size(self):
        hip, knee, ankle = (self.points[name][:, 0] for name in ("hip", "knee", "ankle"))
        return float(np.mean(length(hip - knee) + length(knee - ankle))) / LEG

    @property
    def hips(self):
        return self.points["hip"].mean(axis=0)


class Stride(NamedTuple):
    """From when an ankle is furthest ahead of the hips, until it is again."""

    speed: float
    seconds: float
    curves: dict  # (SAMPLES,) each, as if it were the left leg


@cache
def captured(name):
    (path,) = CAPTURES.glob(f"*/{name}.*")
    if path.suffix == ".amc":
        return _read_amc(path)
    bvh, is_cmu = read_bvh(path), path.parent.name == "cmu"
    posed = bvh.matrices(slice(2, None, 2) if is_cmu else slice(None))
    at = dict(zip(bvh.rig.bones, np.moveaxis(posed[..., :3, 3] @ _Y_UP.T, 1, 0), strict=True))
    points = {
        point: np.stack([at[side + names[1]] for side in ("Left", "Right")])
        * (_CMU_UNIT if is_cmu else 0.01)
        for point, names in _POINTS.items()
    }
    return _recording(60 if is_cmu else 30, points, _Y_UP @ posed[:, 0, :3, :3])


def _recording(rate, points, roots):
    """A root's own axes may point anywhere, so the pelvis is taken to be level on average."""
    ahead = unit(np.cross(points["hip"][0] - points["hip"][1], rotations.Z))
    return Recording(rate, points, roots @ np.einsum("nab,na->b", roots, ahead))


def _read_amc(path):
    def turn(degrees):
        steps = (rotations.about(np.eye(3)[n], np.radians(degrees[..., n])) for n in (2, 1, 0))
        return rotations.to_matrix(rotations.multiply(*steps))

    skeleton, rows = path.with_name(f"{path.name[:2]}.asf").read_text(), {}
    for name, *values in map(str.split, path.read_text().splitlines()[3:]):
        rows.setdefault(name, []).append(values)
    root = np.array(rows["root"][::2], float)
    turns, ends = {"root": turn(root[:, 3:])}, {"root": root[:, :3]}
    bones = {}
    for text in re.findall("begin(.*?)end", skeleton, re.DOTALL)[:-1]:
        fields = {key: words for key, *words in map(str.split, text.strip().splitlines())}
        bones[fields["name"][0]] = fields
    for parent, *children in map(str.split, skeleton.split("begin")[-1].strip().splitlines()):
        for name in children:
            bone, angles = bones[name], np.zeros((len(root), 3))
            if free := ["xyz".index(each[1]) for each in bone.get("dof", ())]:
                angles[:, free] = np.array(rows[name][::2], float)
            axes = turn(np.array(bone["axis"][:3], float))
            turns[name] = turns[parent] @ axes @ turn(angles) @ axes.T
            along = np.array(bone["direction"], float) * float(bone["length"][0])
            ends[name] = ends[parent] + turns[name] @ along
    points = {
        point: np.stack([ends[side + names[2]] for side in "lr"]) @ _Y_UP.T * _CMU_UNIT
        for point, names in _POINTS.items()
    }
    return _recording(60, points, _Y_UP @ turns["root"])


def recorded(motion):
    """Of an `Animation`."""
    placement = Placement(motion.physique, motion.poses)
    points = {
        point: motion.root
        + turned(np.stack([placement.position(INDEX[f"{s}_{names[0]}"]) for s in SIDES]), motion.yaw)
        for point, names in _POINTS.items()
    }
    facing = turned(rotations.rotate(placement.rotation(0), -rotations.Y), motion.yaw)
    return Recording(1 / (motion.times[1] - motion.times[0]), points, facing)


def strides_of(recording):
    """The straight and steady ones, of both legs."""
    hips, rate, size = recording.hips, recording.rate, recording.size
    velocity = smooth(np.gradient(hips, axis=0) * rate * (1, 1, 0), 0.5 * rate)
    strides = []
    for side in range(2):
        ahead = np.sum((recording.points["ankle"][side] - hips) * unit(velocity), axis=1)
        ahead = smooth(ahead, 0.03 * rate)
        before, at, after = ahead[:-2], ahead[1:-1], ahead[2:]
        peaks = np.flatnonzero((at > before) & (at >= after) & (at > 0.08))
        peaks = peaks + 1 + (0.5 * (before - after) / (before - 2 * at + after - 1e-12))[peaks]
        for start, end in zip(peaks[:-1], peaks[1:], strict=True):
            first, middle, last = sampled(hips, np.linspace(start, end, 3)) * (1, 1, 0)
            seconds, way = (end - start) / rate, length(last - first)
            change = length(np.diff(sampled(velocity, np.array([start, end])), axis=0))[0]
            if 0.5 < seconds < 2 and change < 0.2 * way / seconds:
                places = np.linspace(start, end, SAMPLES, endpoint=False)
                curves = _curves(recording, side, places, first, last - first)
                strides.append(Stride(way / seconds / size**0.5, seconds / size**0.5, curves))
    return strides


def _curves(recording, side, places, origin, way):
    sign, ahead = 1 - 2 * side, unit(way)
    axes = np.array([ahead, sign * np.cross(rotations.Z, ahead), rotations.Z])  # on, out and up
    own, other = (
        {name: (sampled(at[s], places) - origin) @ axes.T for name, at in recording.points.items()}
        for s in (side, 1 - side)
    )

    def angle(vector, towards, from_):
        return np.degrees(np.unwrap(np.arctan2(vector[:, towards], vector[:, from_])))

    def swing(upper, lower):
        return -angle(own[upper] - own[lower], 0, 2)

    thigh, shank, foot = swing("hip", "knee"), swing("knee", "ankle"), swing("ankle", "ball")
    tilt = -angle(sampled(recording.pelvis, places) @ axes.T, 2, 0)
    across = {name: own[name] - other[name] for name in ("hip", "shoulder")}
    hips, shoulders = ((own[name] + other[name]) / 2 for name in across)
    upper, lower = own["elbow"] - own["shoulder"], own["wrist"] - own["elbow"]
    onward = np.arange(SAMPLES) / SAMPLES
    metres = {
        "rise": hips[:, 2],
        "sway": hips[:, 1],
        "surge": hips[:, 0] - onward * length(way),
        "foot ahead": (own["ankle"] - hips)[:, 0],
        "foot out": (own["ankle"] - hips)[:, 1],
        "foot up": own["ankle"][:, 2],
        "hand out": (own["wrist"] - own["shoulder"])[:, 1],
    }
    return {name: 100 * each / recording.size for name, each in metres.items()} | {
        "hip": thigh + tilt,
        "knee": thigh - shank,
        "ankle": foot - shank,
        "thigh": thigh,
        "foot": foot,
        "pelvis tilt": tilt,
        "pelvis turn": angle(across["hip"], 0, 1),
        "pelvis list": angle(across["hip"], 2, 1),
        "chest turn": angle(across["shoulder"], 0, 1),
        "chest list": angle(across["shoulder"], 2, 1),
        "trunk lean": angle(shoulders - hips, 0, 2),
        "trunk list": angle(shoulders - hips, 1, 2),
        "shoulder": swing("shoulder", "elbow"),
        "elbow": np.degrees(np.arccos(np.sum(unit(upper) * unit(lower), axis=1).clip(-1, 1))),
        "forearm": swing("elbow", "wrist"),
    }


def mean_of(strides):
    names = strides[0].curves
    curves = {name: np.mean([each.curves[name] for each in strides], axis=0) for name in names}
    return Stride(*np.mean([each[:2] for each in strides], axis=0), curves)


@cache
def _strides_in(name):
    return strides_of(captured(name))


def people_at(band, people):
    """Each one's mean stride, of those who went at a speed in this band."""
    found = {
        person: [s for name in names.split() for s in _strides_in(name) if band[0] <= s.speed < band[1]]
        for person, names in people.items()
    }
    return {person: mean_of(strides) for person, strides in found.items() if strides}


def walked(speeds, physique=AVERAGE, style=None, seconds=2.6):
    """An `Animation` of the generated gait at each speed, which is for legs of the usual length."""
    speeds, height = np.array(speeds) * physique.size**0.5, physique.gait_height
    tracks = steady_tracks(speeds, 0 * speeds + 0.1, 0 * speeds + height, seconds)
    cast = dict.fromkeys(range(len(speeds)), Performer(1, physique, style or Style(), height=height))
    return list(animate(tracks, cast, round(seconds * 48), 48).values())


def stride_of(motion):
    return mean_of(strides_of(recorded(motion)))


def shape_error(first, second, curve):
    """The RMS between two strides' curves, each less its own mean."""
    return float(np.std(first.curves[curve] - second.curves[curve]))
