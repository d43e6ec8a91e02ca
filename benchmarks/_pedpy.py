"""Measuring a take with PedPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from experiments import CORRIDOR
from ivihumans.ivihumans_addon.core.take import Take


def _trajectories(take: Take) -> Any:
    import pandas
    import pedpy

    frame, agent = np.nonzero(np.isfinite(take.positions[..., 0]))
    x, y, _ = take.positions[frame, agent].T
    table = pandas.DataFrame({"id": agent, "frame": frame, "x": x, "y": y})
    return pedpy.TrajectoryData(table, take.fps)


def density_and_speed(
    take: Take, stretch: tuple[float, float], seconds: tuple[float, float]
) -> tuple[float, float]:
    """The means over a stretch of the corridor, by counting, and over frames with anyone in it."""
    import pedpy

    data, half = _trajectories(take), CORRIDOR / 2
    west, east = stretch
    area = pedpy.MeasurementArea([(west, -half), (east, -half), (east, half), (west, half)])
    border = pedpy.SpeedCalculation.BORDER_SINGLE_SIDED
    each = pedpy.compute_individual_speed(traj_data=data, frame_step=8, speed_calculation=border)
    where = {"traj_data": data, "measurement_area": area}
    frames = slice(*(round(time * take.fps) for time in seconds))
    density = pedpy.compute_classic_density(**where)["density"].to_numpy()[frames]
    speed = pedpy.compute_mean_speed_per_frame(individual_speed=each, **where)["speed"].to_numpy()
    return float(density.mean()), float(speed[frames][density > 0].mean())


def flow(take: Take, x: float) -> float:
    """Persons a second across a line, from the first to the last."""
    import pedpy

    line = pedpy.MeasurementLine([(x, -2), (x, 2)])
    _, crossings = pedpy.compute_n_t(traj_data=_trajectories(take), measurement_line=line)
    return (len(crossings) - 1) / np.ptp(crossings["frame"].to_numpy()) * take.fps


def stays_within(take: Take, outline: Sequence[tuple[float, float]]) -> bool:
    import pedpy

    area = pedpy.WalkableArea(outline)
    return bool(pedpy.is_trajectory_valid(traj_data=_trajectories(take), walkable_area=area))
