"""Smart objects coloured by the attention that all agents gave them over the take."""

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ....core.perception.survey import survey
from ....core.take import Take
from .mind_drawing import Label
from .moment import recollection_of
from .shown_set import ShownSet

_RAMP = np.array([(0.1, 0.15, 0.6), (0.65, 0.15, 0.6), (1.0, 0.35, 0.1), (1.0, 0.95, 0.3)])
_LABELLED = 10


class Heat(NamedTuple):
    seconds: float
    agents: int  # that noticed it


_heats: WeakKeyDictionary[Take, dict[str, dict[str, Heat]]] = WeakKeyDictionary()


def heat_of(take: Take, measure: str) -> dict[str, Heat]:
    """By name, for each thing that anyone noticed, hottest first."""
    if take not in _heats:
        rows, count = survey(recollection_of(take), take.tracks, take.seconds), len(take.subjects)
        audience = rows.audience(count)[: count - len(take.names)]
        _heats[take] = {}
        for name, seconds in (("LOOKED", rows.looked), ("NOTICED", rows.noticed)):
            totals = rows.totals(seconds, count)
            hottest = sorted(np.flatnonzero(audience), key=totals.__getitem__, reverse=True)
            _heats[take][name] = {
                take.subjects[n]: Heat(float(totals[n]), int(audience[n])) for n in hottest
            }
    return _heats[take][measure]


def draw_heat(take: Take, heats: dict[str, Heat], shown: ShownSet) -> None:
    most = max((heat.seconds for heat in heats.values()), default=0.0) or 1.0
    places = np.linspace(0, 1, len(_RAMP))
    for name in (take.subjects[subject] for subject in recollection_of(take).smart["subject"]):
        if name in shown.things:
            share = heats.get(name, Heat(0.0, 0)).seconds / most
            colour = (np.interp(share, places, channel) for channel in _RAMP.T)
            shown.tint(shown.things[name], (*colour, 0.8))


def heat_labels(heats: dict[str, Heat], shown: ShownSet) -> Iterator[Label]:
    for name, heat in list(heats.items())[:_LABELLED]:
        if (
            name in shown.things
            and np.isfinite(at := shown.stage.centres[shown.things[name]]).all()
        ):
            yield at, f"{name}: {heat.seconds:.1f} s", (1, 1, 1, 1)
