"""The plots of the manual's page on movement."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import experiments as x
import numpy as np
from ivihumans.ivihumans_addon.core.arrays import Array
from ivihumans.ivihumans_addon.core.take import Take

_BLUE, _ORANGE = "#2a6fb0", "#e08a1e"


def draw(
    folder: Path,
    filled: Array,
    runs: Array,
    flows: Mapping[float, list[float]],
    takes: Mapping[str, Take],
) -> None:
    from matplotlib.figure import Figure

    curves = Figure(figsize=(12, 3.7), layout="constrained")
    corridor, bottleneck, rooms = curves.subplots(1, 3)
    _measured(corridor, x.JUELICH, 0.15, "Jülich, ± 0.15 m/s")
    corridor.plot(*filled.T, "o", color=_BLUE, ms=4, label="Filled corridor")
    corridor.plot(*runs.T, "s", color=_ORANGE, ms=5, label="The experiment's layouts")
    corridor.set(title="Corridor of 1.8 m", xlabel="Persons/m²", ylabel="m/s", ylim=(0, 1.6))
    _measured(bottleneck, x.SEYFRIED, 0.15 * np.array([*x.SEYFRIED.values()]), "Seyfried, ± 15%")
    dots = bottleneck.plot(list(flows), list(flows.values()), "o", color=_BLUE, ms=4)
    dots[0].set_label("Simulated, three seeds")
    bottleneck.set(title="Bottleneck", xlabel="Width, m", ylabel="Persons/s", ylim=(0, 3))
    for name, take in takes.items():
        if name.startswith(("RiMEA 9", "RiMEA 11")):
            rooms.plot(
                take.frame_times, np.isfinite(take.positions[..., 0]).sum(axis=1), label=name
            )
    rooms.set(title="Leaving a room", xlabel="Seconds", ylabel="People inside")
    for axes in curves.axes:
        axes.legend(frameon=False)
    curves.savefig(folder / "movement-curves.png", dpi=85, metadata={"Software": None})

    plans = Figure(figsize=(12, 7.2), layout="constrained")
    places = plans.subplot_mosaic("aaa;bcd", height_ratios=(1, 1.5))
    farther = {e.agent for e in takes["RiMEA 11"].events if e.subject == "Exit 2"}
    halves = np.arange(200) >= 100
    for key, name, time, box, marked in (
        ("a", "Counterflow of 200", 22, (-10, 10, -2, 2), halves),
        ("b", "Crossing streams of 200", 20, (-7, 7, -7, 7), halves),
        ("c", "200 across a circle", 26, (-9, 9, -9, 9), halves),
        ("d", "RiMEA 11", 60, (0, 30, -3, 27), [n in farther for n in takes["RiMEA 11"].names]),
    ):
        _from_above(places[key], takes[name], time, np.where(marked, _ORANGE, _BLUE))
        places[key].set(title=f"{name}, at {time} s", aspect=1, xlim=box[:2], ylim=box[2:])
    plans.savefig(folder / "movement-plans.png", dpi=85, metadata={"Software": None})


def _measured(axes: Any, table: Mapping[float, float], band: Any, label: str) -> None:
    at, values = np.array(list(table.items())).T
    axes.fill_between(at, values - band, values + band, color="0.88")
    axes.plot(at, values, "k.-", label=label)


def _from_above(axes: Any, take: Take, time: float, colours: Array) -> None:
    """Torsos, with the last two seconds of their tracks."""
    from matplotlib.collections import EllipseCollection

    frame = round(time * take.fps)
    recent = take.positions[frame - round(2 * take.fps) : frame + 1]
    axes.plot(recent[..., 0], recent[..., 1], color="0.6", lw=0.5, zorder=0)
    angles = np.degrees(take.tracks.heading[take.tracks.rows(np.array(time))])
    where = {"offsets": recent[-1, :, :2], "offset_transform": axes.transData, "units": "xy"}
    sizes = np.outer((0.26, 0.46), np.ones(len(angles)))
    axes.add_collection(EllipseCollection(*sizes, angles, facecolors=colours, **where))
