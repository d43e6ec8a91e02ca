"""A timed, parametric, stochastic L-system.

A word is a list of modules. A module whose symbol has productions lives for their `lifetime`, and
is then replaced by a successor that is born at that moment. Any other module stays, and ages.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np


class Module(NamedTuple):
    symbol: str
    parameters: tuple[Any, ...] = ()
    birth: float = 0.0


def module(symbol: str, *parameters: Any) -> Module:
    return Module(symbol, parameters)


@dataclass(frozen=True)
class Production:
    """symbol(parameters) : condition -> successor. Of those that apply, one is drawn by weight."""

    symbol: str
    successor: Callable[..., Iterable[Module]]
    condition: Callable[..., bool] = lambda *_: True
    weight: float = 1.0


@dataclass(frozen=True)
class LSystem:
    axiom: Sequence[Module]
    productions: Sequence[Production]
    lifetimes: Mapping[str, float]  # by symbol; 0 for one that is not listed

    @cached_property
    def _rewritable(self) -> set[str]:
        return {production.symbol for production in self.productions}

    def derive(self, time: float, seed: int) -> list[Module]:
        """The word at a time. A later word of the same seed grows out of it."""
        return list(self._rewritten(self.axiom, 0.0, time, (seed,)))

    def _rewritten(
        self, word: Iterable[Module], birth: float, time: float, lineage: tuple[int, ...]
    ) -> Iterator[Module]:
        for place, (symbol, parameters, _) in enumerate(word):
            if symbol not in self._rewritable:
                yield Module(symbol, parameters, birth)
                continue
            death = birth + self.lifetimes.get(symbol, 0.0)
            apt = [p for p in self.productions if p.symbol == symbol and p.condition(*parameters)]
            if not apt or death > time:
                yield Module(symbol, parameters, birth)
                continue
            # Keyed by descent, so that a draw does not depend on how far the others have grown.
            descent, chosen = (*lineage, place + 1), apt[0]
            if len(apt) > 1:
                weights = np.array([each.weight for each in apt])
                draw = np.random.default_rng(descent).choice(len(apt), p=weights / weights.sum())
                chosen = apt[draw]
            yield from self._rewritten(chosen.successor(*parameters), death, time, descent)
