"""Fit the numbers in `core/motion/fitted.py` to the captures that `gait_lab.FITTED` names.

It poses an average person with `animate`, measures the strides as it does the captures', and
changes the numbers by least squares. It starts from those in the file, needs SciPy and the test
data, and takes a few minutes. `python -m benchmarks gait` then reports on the people held out.
"""

# The checker knows the package only by its relative imports.
# pyright: reportMissingImports=false

import re
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from ivihumans.ivihumans_addon.core.motion import fitted
from scipy.optimize import least_squares

sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))
lab: Any = import_module("gait_lab")

# The weight of a degree or a centimetre in each curve's shape. Levels are the clinical table's.
LEGS = {"hip": 1, "knee": 1.6, "ankle": 1.4, "foot": 0.3, "rise": 3, "sway": 2, "surge": 4}
LEGS |= {"foot ahead": 0.5, "foot up": 0.7, "pelvis turn": 1, "pelvis tilt": 1}
LEGS |= {"pelvis list": 1.2}
JERKS = {"knee": 2.5, "rise": 30}  # of the second differences
ABOVE = {"chest turn": 2, "chest list": 2.5, "trunk list": 2, "trunk lean": 1}
ARMS = {"shoulder": 1, "elbow": 1, "hand out": 1}  # with their levels
# What keeps the numbers sensible at other speeds, and for other bodies.
BOUNDS = {
    "lift": (-0.05, 0.08),
    "land": (-0.04, 0.015),
    "behind": (0.1, 0.55),
    "track": (0.55, 1.0),
    "strike": (0.3, 2.0),
    "flatten": (0.08, 0.24),
    "push": (0.8, 2.0),
    "roll": (1.7, 3.2),
    "even": (0.0, 0.8),
    "rise": (-0.12, 0.005),  # Higher hips would only be pulled down to the feet.
    "knee early": (0.0, 0.6),
    "knee late": (0.0, 0.3),
    "arm inwards": (0.1, 0.6),
    "elbow peak": (0.0, 1.0),
}


OF_A_WALK = BOUNDS | {"even": (0.0, 0.004)}  # A walker's foot is too low to start or stop so fast.
OF_A_RUN = BOUNDS | {"lift": (-0.05, 0.05), "land": (-0.04, 0.025), "rise": (-0.12, -0.04)}


def leg_errors(ours: Any, theirs: Any) -> list[Any]:
    own, mean, walks = ours.curves, theirs.curves, ours.speed < 2.2
    errors = [weight * _shape(own[name] - mean[name]) for name, weight in LEGS.items()]
    errors += [45 * (ours.rise - theirs.rise), 0.5 * (own["foot out"] - mean["foot out"])]
    errors += [weight * np.diff(own[name] - mean[name], 2) for name, weight in JERKS.items()]
    if not walks:
        errors += [2.5 * _shape(own[name] - mean[name]) for name in ("knee", "ankle")]
        # There is no table of runs, so the captures' knee is taken less its constant in a walk.
        return [
            *errors,
            0.6 * (own["knee"] - mean["knee"] + 5),
            0.3 * (own["thigh"] - mean["thigh"]),
        ]
    knee, listing = (lab.clinical(name, ours.speed) for name in ("knee", "pelvis list"))
    errors += [own["knee"] - knee, 1.5 * (own["pelvis list"] - listing)]
    errors.append(3 * (lab.late_knee(own["knee"]) - lab.late_knee(knee)))
    return errors + [3 * lab.level_error(ours, name) for name in ("hip", "ankle")]


def upper_errors(ours: Any, theirs: Any) -> list[Any]:
    own, mean = ours.curves, theirs.curves
    errors = [weight * _shape(own[name] - mean[name]) for name, weight in ABOVE.items()]
    return errors + [weight * (own[name] - mean[name]) for name, weight in ARMS.items()]


def _shape(curve: Any) -> Any:
    return curve - curve.mean()


def fit(table: dict[str, Any], columns: slice, bands: Any, errors_of: Any, rounds: int) -> None:
    people = [list(lab.people_at(band, lab.FITTED).values()) for band in bands]
    means, start = list(map(lab.mean_of, people)), np.array(list(table.values()))
    bounds = OF_A_RUN if columns.start else OF_A_WALK
    low, high = np.repeat([bounds.get(name, (-2, 2)) for name in table], 2, axis=0).T
    if columns.start and "lift" in table:  # Or a fast runner is hardly on the ground.
        high[2 * list(table).index("lift") + 1] = 0.03
    scale, stiffness = np.clip(high - low, 0.1, 1), 320 / len(bands)

    def errors(numbers: Any) -> Any:
        rows, pairs = start.copy(), numbers.reshape(-1, 2)
        rows[:, columns] = pairs
        table.update(zip(table, map(tuple, rows.tolist()), strict=True))
        strides = map(lab.stride_of, lab.walked([mean.speed for mean in means], seconds=3.2))
        found = [
            np.hstack(errors_of(ours, mean)) * len(some) ** 0.25
            for ours, mean, some in zip(strides, means, people, strict=True)
        ]
        # Few people were captured at each speed, so a number is held from changing much with it.
        return np.hstack([*found, stiffness * np.diff(pairs).ravel() / scale[::2], numbers - first])

    def slopes(numbers: Any) -> Any:
        here, steps = errors(numbers), 0.002 * np.diag(scale)
        return np.transpose([(errors(numbers + step) - here) / step.sum() for step in steps])

    first = np.clip(start[:, columns].ravel(), low + 1e-3, high - 1e-3)
    solve: Any = least_squares  # Its stubs do not know that it takes a function for the slopes.
    found = solve(errors, first, slopes, (low, high), ftol=5e-3, x_scale=scale, max_nfev=rounds)
    print(f"Cost {np.sum(errors(first) ** 2) / 2:.0f} to {found.cost:.0f}", flush=True)
    errors(found.x)


def main() -> None:
    for columns, bands in ((slice(2), lab.BANDS[:4]), (slice(2, 4), lab.BANDS[4:])):
        fit(fitted.LEGS, columns, bands, leg_errors, 12)
        fit(fitted.ABOVE, columns, bands, upper_errors, 4)
    path = Path(fitted.__file__)
    text = path.read_text("utf-8")
    for name, numbers in (fitted.LEGS | fitted.ABOVE).items():
        written = tuple(round(number, 3) + 0.0 for number in numbers)
        text = re.sub(rf'"{name}": \(.*?\)', f'"{name}": {written}', text)
    path.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
