"""Pose the agents of a take, each on the body that a provider gives it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....core.cast.look import Carries, Look
from ....core.motion.animate import animate, batch_size
from ....core.motion.heights import solids_near
from ....core.motion.live.performance import performance_of
from ....core.motion.pairs import paired
from ....core.motion.performer import Animation, Performer
from ....core.motion.rigs.fitting import Fit
from ....core.world.tracks import Tracks
from ...base.units import unit_scale
from ..agents.roster import Member
from ..cast.bags import Removable, without_bag
from ..cast.clips import ClipLibrary
from ..cast.cues import ReadCue, read_cues
from ..cast.handling import with_grasps
from ..cast.idle_life import IdleLife
from ..cast.performance import performer_of
from ..cast.players import Player
from ..cast.providers import Provider
from ..feature import PropRoutine, features
from ..human.building import look_of
from ..instances.looks import as_instanced
from ..instances.settings import Edit
from ..scenery.reading import read_scenery
from .plan import BakePlan


class Role(NamedTuple):
    """One agent, ready to be posed."""

    member: Member
    look: Look
    provider: Provider
    player: Player
    fit: Fit
    performer: Performer
    cues: list[ReadCue]
    routines: list[PropRoutine]
    bag: Removable | None


class Poser:
    def __init__(
        self,
        plan: BakePlan,
        members: dict[int, Member],
        provider_of: Callable[[Member], Provider],
        library: ClipLibrary,
    ) -> None:
        """`members` are by column of the take."""
        self._plan, self._members, self._provider_of = plan, members, provider_of
        self._library, self._features = library, features()
        scenery, self._tracks = read_scenery(plan.context).scenery, self._moved_tracks()
        self._ground, self._overhead = solids_near(scenery, plan.take.tracks)
        self._idle_life = IdleLife(plan.take, self._tracks, scenery, self._overhead)
        cues = read_cues(plan.scene, plan.take, members)
        self._cues = with_grasps(
            cues, plan.take, unit_scale(plan.scene), self._ground, self._has_one_hand
        )
        self._roles: dict[int, Role] = {}

    def _has_one_hand(self, column: int) -> bool:
        member = self._members[column]
        look = look_of(member.source, member.agent.id, self._plan.take.heights[column])
        return not member.character and look.carries in (Carries.PHONE, Carries.BRIEFCASE)

    def posed(
        self, count: int, rate: float, start: float = 0.0, at_once: int = 0
    ) -> Iterator[tuple[Role, Animation] | None]:
        """As `animate` poses them. It yields None for each whom it makes ready."""
        columns, size = list(self._members), at_once or batch_size(count, rate)
        partners = {read.cue.partner for own in self._cues.values() for read in own}
        for first in range(0, len(columns), size):
            performers = {}
            for column in columns[first : first + size]:
                yield None
                performers[column] = paired(self._tracks, column, self._performer)
            posing = count, rate, self._ground, start, self._overhead
            for column, motion in animate(self._tracks, performers, *posing, together=True).items():
                yield self._roles[column] if column in partners else self._roles.pop(column), motion

    def _performer(self, column: int) -> Performer | None:
        """A partner may be needed before its own batch, or after it."""
        if column in self._members and column not in self._roles:
            self._roles[column] = self._role(column)
        return self._roles[column].performer if column in self._roles else None

    def _moved_tracks(self) -> Tracks:
        """With the whole ways of those whom the author has moved."""
        take, edits = self._plan.take, self._plan.edits
        offsets = np.array([edits.get(id_, Edit()).offset for id_ in take.ids], np.float32)
        moved = offsets[list(self._members)].any()
        return replace(take.tracks, root=take.tracks.root + offsets) if moved else take.tracks

    def _role(self, column: int) -> Role:
        plan, member, cues = self._plan, self._members[column], self._cues[column]
        height = plan.take.heights[column]
        model, look = member, look_of(member.source, member.agent.id, height)
        if plan.edits.get(member.agent.id, Edit()).promoted:
            model, look = as_instanced(plan.scene, member, height)
        provider, (bare, bag) = self._provider_of(member), without_bag(member, look, cues)
        player, fit = provider.player(member, bare)
        worn = None if player.character else look
        performer = performer_of(model, fit, worn, cues, self._library)
        routines = [r for f in self._features if (r := f.routine(plan.context, plan.take, column))]
        live = performance_of(plan.take.records, column)
        drivers = [*routines, *([live] if len(live.postures) + len(live.faces) else [])]
        sources = *performer.sources, *drivers
        performer = replace(performer, id=member.agent.id, height=height, sources=sources)
        loose = bag and bag.loose
        performer = self._idle_life.enlivened(performer, member, worn, column, bool(drivers), loose)
        return Role(member, look, provider, player, fit, performer, cues, routines, bag)
