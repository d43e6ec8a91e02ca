"""The generated gait against captured people, those fitted and those held out, and a clinic's."""

from collections.abc import Iterator

import gait_lab as lab
import numpy as np

from .figure import Figure, under

_JOINTS = ("hip", "knee", "ankle")


def run() -> Iterator[Figure]:
    if not lab.CAPTURES.exists():
        return
    groups = {"fitted": lab.FITTED, "held out": lab.HELD_OUT, "all": lab.FITTED | lab.HELD_OUT}
    for group, everyone in groups.items():
        for band in lab.BANDS:
            if people := list(lab.people_at(band, everyone).values()):
                yield from _against(group, people)
    for ours in map(lab.stride_of, lab.walked([0.86, 1.27, 1.66])):
        name, table = f"{ours.speed:.2f} m/s", lab.late_knee(lab.clinical("knee", ours.speed))
        knee = lab.late_knee(ours.curves["knee"])
        yield Figure(
            f"{name}: knee late in stance", knee, "°", f"{table:.0f} ± 4", abs(knee - table) < 4
        )
        worst = max(abs(lab.level_error(ours, joint)) for joint in _JOINTS)
        yield under(f"{name}: level off the clinical table's, worst joint", worst, "°", 6)
    for name in lab.MANOEUVRES:
        theirs, ours = lab.shifts_in(name)
        yield Figure(f"Hips beside the standing ankle, {name} (captured: {theirs:.1f})", ours, "cm")


def _against(group: str, people: list[lab.Stride]) -> Iterator[Figure]:
    mean = lab.mean_of(people)
    ours = lab.stride_of(lab.walked([mean.speed], seconds=3.2)[0])
    name = f"{len(people)} {group} at {mean.speed:.2f} m/s"
    for joint in _JOINTS:
        yield under(f"{name}: {joint}, RMS", lab.shape_error(ours, mean, joint), "°", 6)
    met = abs(ours.rise - mean.rise) < 1
    yield Figure(f"{name}: hips' rise", ours.rise, "cm", f"{mean.rise:.1f} ± 1", met)
    for curve in ("shoulder", "elbow", "pelvis turn", "chest turn"):
        theirs = np.ptp(mean.curves[curve])
        error = lab.shape_error(ours, mean, curve)
        yield Figure(f"{name}: {curve}, RMS in a range of {theirs:.0f}°", error, "°")
