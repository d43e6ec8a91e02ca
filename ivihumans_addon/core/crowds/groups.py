"""Divide a crowd into people alone, couples, families and groups that chat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.crowd_roles import Role
from .sites import runs


@dataclass(frozen=True)
class Shares:
    """Of the people, from 0 to 1. The rest are alone. Only chatting and seated may overlap."""

    couples: float = 0.0
    families: float = 0.0
    chatting: float = 0.0
    seated: float = 0.0

    @property
    def fit(self) -> bool:
        return self.couples + self.families + max(self.chatting, self.seated) <= 1 + 1e-5

    def chatting_seated(self, count: int, seated: int) -> int:
        """How many chat in their seats: their share, and more if too few are left standing."""
        standing = count - seated - round((self.couples + self.families) * count)
        wanted = max(round(self.chatting * count) - standing, round(self.chatting * seated))
        return min(wanted, seated)


class People(NamedTuple):
    """A row for each person. Those of one party follow each other, the leader first."""

    party: Array  # counted from 0
    slot: Array  # in the party, from 0
    role: Array
    stature: Array  # metres for a child; 0 for an adult, whose height suits the look
    pace: Array  # a factor on the crowd's speed

    @property
    def offsets(self) -> Array:
        """(n, 2) metres ahead and to the left: of the leader, or of the middle of a chat."""
        sizes = np.bincount(self.party)[self.party]
        turn = 2 * np.pi * self.slot / sizes + 0.2 * np.sin(7.0 * np.arange(len(sizes)))
        ring = (0.3 + 0.1 * sizes)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
        return np.where((self.role == Role.CHATS)[:, None], ring, beside(self.slot))


# The leader, a partner, and three children.
_FORMATION = np.array([(0, 0), (0, -0.6), (0, 0.55), (-0.75, -0.25), (-0.75, 0.35)])
_FAMILIES, _CHATS = (3, 3, 4, 4, 5), (2, 3, 3, 3, 4, 4, 5)
_CHILD_HEIGHTS = (1.0, 1.4)
# People in company walk more slowly than those alone.
_PACE_BY_SIZE = np.array([0, 1.0, 0.9, 0.8, 0.8, 0.8])


def beside(slot: Array) -> Array:
    """(n, 2) metres ahead and to the left of the leader."""
    rank, place = np.divmod(slot, len(_FORMATION))
    return _FORMATION[place] - np.outer(rank, (1.5, 0))


def _sizes(people: int, choices: tuple[int, ...], random: np.random.Generator) -> Array:
    sizes = random.choice(choices, people)
    sizes = sizes[np.cumsum(sizes) <= people]
    rest = people - sizes.sum()
    return np.append(sizes, rest) if rest in choices else sizes


def draw_people(count: int, shares: Shares, sitting: Array, random: np.random.Generator) -> People:
    """`sitting` has the sizes of the parties that sit, who come last. The rest are in no order."""
    seated = int(sitting.sum())
    left, groups = count - seated, []
    for wanted, choices in (
        (max(round(shares.chatting * count) - int(sitting[sitting > 1].sum()), 0), _CHATS),
        (round(shares.families * count), _FAMILIES),
        (round(shares.couples * count), (2,)),
    ):
        groups.append(_sizes(min(wanted, left), choices, random))
        left -= int(groups[-1].sum())
    sizes = np.concatenate([*groups, np.ones(left, np.int64), sitting])
    roles, standing = np.full(len(sizes), Role.WALKS), len(sizes) - len(sitting)
    roles[: len(groups[0])], roles[standing:] = Role.CHATS, Role.SITS
    order = np.arange(len(sizes))
    random.shuffle(order[:standing])
    sizes, roles = sizes[order], roles[order]
    party, slot = runs(sizes)
    child = (roles[party] == Role.WALKS) & (slot >= 2)
    paces = np.clip(random.normal(1, 0.12, len(sizes)), 0.7, 1.3) * _PACE_BY_SIZE[sizes]
    stature = np.round(random.uniform(*_CHILD_HEIGHTS, count), 3) * child
    return People(party, slot, roles[party], stature, paces[party])


def deal(count: int, shares: Array, random: np.random.Generator) -> Array:
    """An entry of the mix for each person, as near to the shares as whole people allow."""
    ends = np.round(np.cumsum(shares) / shares.sum() * count).astype(np.int64)
    return random.permutation(runs(np.diff(ends, prepend=0))[0])
