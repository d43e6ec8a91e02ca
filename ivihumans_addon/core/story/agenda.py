"""The key locations that the moves ahead call for."""

from typing import NamedTuple

from .activation import Planning
from .candidates import Shown, Stop
from .manager import Kind, Manager, Move, World
from .markup import Sign
from .setting import Setting


class Item(NamedTuple):
    move: Move
    stop: Stop
    # Seconds of talk before it that may be done on the way there; None if the speaker must stay.
    talk: float | None

    @property
    def waits(self) -> bool:
        """An interpersonal location is talked towards. Any other must be reached first."""
        return bool(self.stop.place or self.stop.shown)


class Agenda:
    def __init__(self, manager: Manager, setting: Setting, planning: Planning) -> None:
        self._manager, self._agents, self._planning = manager, setting.agents, planning
        self._story = manager.play.story
        self._units = dict(self._story.units())

    def items(self, world: World, camera: str, most: int) -> list[Item]:
        """In order. They end at a cut, from which the walk starts afresh."""
        items: list[Item] = []
        talk, talkers, opening = 0.0, set(), self._manager.opening
        for move in self._manager.ahead(world):
            scene = self._story.scenes[move.scene] if move.kind == Kind.ENTER else None
            if len(items) == most or (scene and scene.cut and (items or talk != 0)):
                break
            camera = scene.camera.text if scene and scene.camera else camera
            clause = self._manager.clause(move)
            if stop := self.stop_for(move, camera):
                alone = talkers <= {stop.speaker} and not (scene and scene.cut)
                items.append(Item(move, stop, talk if alone else None))
                talk = None
            elif move.kind == Kind.STAND or (clause and self.holds(move, opening)):
                talk = None
            elif clause and talk is not None:
                talk += clause.pause + clause.seconds
                talkers.add(self._agents[clause.speaker])
            opening = bool(scene) or (opening and not clause)
        return items

    def holds(self, move: Move, opening: bool) -> bool:
        """Whether a clause is spoken standing: a scene's first, or one that has a place."""
        clause = self._manager.clause(move)
        is_placed = bool(clause and (clause.references or clause.place or clause.approaches))
        return is_placed or opening or self._answers(move)

    def stop_for(self, move: Move, camera: str) -> Stop | None:
        plans = self._planning.enabled
        if move.kind == Kind.ENTER:
            place, lead = self._story.scenes[move.scene].location, self._manager.lead(move.scene)
            is_stop = lead and (place or plans)
            return Stop(self._agents[lead], place.text, camera=camera) if is_stop else None
        if not (clause := self._manager.clause(move)):
            return None
        speaker = self._agents[clause.speaker]
        shown = dict.fromkeys(Shown(g.target, g.sign == Sign.DETAIL) for g in clause.references)
        if clause.place or (shown and plans):
            return Stop(speaker, clause.place, tuple(shown), camera=camera)
        if plans and (clause.approaches or self._answers(move)):
            partner = self._agents.get(clause.addressee, -1) if clause.approaches else -1
            return Stop(speaker, partner=partner, camera=camera)
        return None

    def _answers(self, move: Move) -> bool:
        return move.kind == Kind.SPEAK and move.clause == 0 and bool(self._units[move.key].question)
