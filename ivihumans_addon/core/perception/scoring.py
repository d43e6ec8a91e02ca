"""Equation 2 of Balint and Allbeck: u = sum_i (w_i / n) sum_j (ws_j / wn) H_j(o).

w_i is a sense's weight and n their total; ws_j is a heuristic's weight and wn their total in that
sense. A total of zero gives its terms zero.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError, refuse
from ..world.senses import Comparison, Profile, Weighting
from .heuristics import HEURISTICS
from .percepts import Percepts


class Term(NamedTuple):
    """One heuristic of one sense."""

    turn: int  # the sense's place in its profile
    weighting: Weighting
    factor: float  # (w_i / n) (ws_j / wn)


def terms_of(profile: Profile) -> list[Term]:
    total = sum(max(sense.weight, 0.0) for sense in profile.senses)
    terms = []
    for turn, sense in enumerate(profile.senses):
        within = sum(max(each.weight, 0.0) for each in sense.heuristics)
        for each in sense.heuristics:
            if each.weight <= 0 or sense.weight <= 0:
                continue
            if each.heuristic not in HEURISTICS:
                refuse(
                    f"Sense '{sense.name}' of profile '{profile.name}' uses the heuristic "
                    f"'{each.heuristic}', which is not registered. Run the script that registers "
                    "it, or remove it from the sense."
                )
                continue
            terms.append(Term(turn, each, sense.weight / total * each.weight / within))
    return terms


def heuristic_scores(weighting: Weighting, percepts: Percepts) -> Array | None:
    """H for each percept, or None if it is 0 for all.

    For a comparative heuristic H = v * v / (v + r), where v is its measure and r the mean, maximum
    or minimum of those of the agent's percepts. A faint smell scores far lower beside a strong
    one, and a faint hum stays faint though it is alone.
    """
    heuristic = HEURISTICS[weighting.heuristic]
    try:
        measured = np.asarray(heuristic.measure(percepts), np.float64)
        if measured.shape != (len(percepts),):
            measured = np.broadcast_to(measured, len(percepts))
    except Exception as error:
        raise AuthoringError(
            f"Heuristic '{weighting.heuristic}' failed ({type(error).__name__}: {error}). "
            "It must return a number for each percept."
        ) from error
    if not measured.any():
        return None
    value = np.minimum(np.fmax(measured, 0.0), 1.0)
    if not heuristic.comparative:
        return value
    reference = {
        Comparison.MEAN: percepts.mean,
        Comparison.MAXIMUM: percepts.maximum,
        Comparison.MINIMUM: percepts.minimum,
    }[weighting.comparison](value)
    return value * value / (value + reference + 1e-300)
