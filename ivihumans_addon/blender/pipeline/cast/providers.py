"""Providers of bodies for a bake: one for people built from a look, and one for each character."""

from collections.abc import Collection, Iterable
from typing import Any, Protocol

from ....core.cast.look import Finish, Look
from ....core.motion.rigs.fitting import Fit, fit_rig
from ....core.motion.skeleton import JOINTS
from ..agents.roster import Member
from ..rigs.armatures import fit_character, read_rig
from ..rigs.settings import bake_settings
from .characters import copied_player, read_character
from .finishing import finish_of, finish_parts
from .leads import leads_of
from .performance import Performance, bench
from .players import Casting, Player
from .recolouring import recolour, recolourable, tints_for


class Provider(Protocol):
    def player(self, member: Member, look: Look) -> tuple[Player, Fit]:
        """The objects that take this agent's keys, and how they are posed."""
        ...

    def finish(self, performance: Performance) -> None:
        """Add any curves of its own."""


class _Modelled(Provider):
    """Generated and realistic people, which differ only in their `BodyModel`."""

    def __init__(self, casting: Casting) -> None:
        self._casting = casting

    def player(self, member: Member, look: Look) -> tuple[Player, Fit]:
        player = self._casting.built_in(member, look)
        rig = read_rig(player.rig, player.parts)
        bones = {joint: rig.index[joint] for joint in JOINTS}
        return player, fit_rig(rig, bones, self._casting.unit_scale)


class _Character(Provider):
    """One of the author's armatures. The agent `lead` plays it, and the others play copies."""

    def __init__(self, casting: Casting, member: Member, character: Any, lead: int | None) -> None:
        self._casting, self._character, self._lead = casting, character, lead
        self._rig, self.parts = read_character(casting.scene, member)
        self._dyeable: dict[Any, Any] | None = None

    def player(self, member: Member, look: Look) -> tuple[Player, Fit]:
        casting, character = self._casting, self._character
        height = look.height if bake_settings(member.source).match_height else None
        fit = fit_character(
            casting.scene, character, self._rig, casting.unit_scale, height, member.size
        )
        if self._lead == member.agent.id:
            return Player(character, self.parts, character), fit
        copy = copied_player(member, character, self.parts, casting.wings)
        if _is_recoloured(member):
            if self._dyeable is None:
                self._dyeable = recolourable(character, self.parts, fit)
            recolour(copy.parts, self._dyeable, tints_for([member])[0])
        finish_parts(copy.parts, look.finish)
        return casting.copy(member, copy, self.parts), fit

    def finish(self, performance: Performance) -> None:
        if self._lead is None:
            bench(self._casting.scene, performance, self.parts)


def _is_recoloured(member: Member) -> bool:
    return finish_of(member.source) == Finish.COLOUR and bool(tints_for([member]).any())


class Providers:
    """Those of one bake, which gives rigs to the `rigged` among the `chosen`."""

    def __init__(
        self, casting: Casting, rigged: Iterable[Member], chosen: Collection[Member], whole: bool
    ) -> None:
        self._casting, self._modelled = casting, _Modelled(casting)
        self._wants = {member.agent.id: member.character for member in rigged}
        baking = {member.agent.id for member in chosen}
        leads = leads_of(casting.scene, self._wants, baking, whole)
        # A finish or a colour goes on a copy, never on the author's own objects.
        plain = (m for m in chosen if m.agent.id in leads.values())
        finished = {
            m.agent.id for m in plain if finish_of(m.source) != Finish.COLOUR or _is_recoloured(m)
        }
        self._leads = {rig: agent for rig, agent in leads.items() if agent not in finished}
        self._characters: dict[Any, _Character] = {}

    def of(self, member: Member) -> Provider:
        if not (character := self._wants[member.agent.id]):
            return self._modelled
        if character not in self._characters:
            lead = self._leads.get(character)
            self._characters[character] = _Character(self._casting, member, character, lead)
        return self._characters[character]

    def borrowed(self) -> list[Any]:
        """The characters that were asked for, with their parts."""
        return [obj for rig, each in self._characters.items() for obj in (rig, *each.parts)]
