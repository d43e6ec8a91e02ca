"""The agenda: the key locations of the moves ahead, and who takes part."""

from typing import NamedTuple

from .candidates import Shown, Stop
from .manager import Manager, Move, MoveKind, World
from .markup import Sign
from .play import Clause
from .setting import Setting


class Item(NamedTuple):
    move: Move
    stop: Stop
    # Seconds of talk before it that may be done on the way there; None if the speaker must stay.
    talk: float | None
    is_due: bool  # no other move comes first


class Agenda:
    def __init__(self, manager: Manager, world: World, setting: Setting, plans: bool) -> None:
        """Unless it `plans`, only the author's key locations are gone to."""
        self.manager, self._world, self._setting, self._plans = manager, world, setting, plans
        self._agents, self._story = setting.agents, manager.play.story
        self._units = dict(self._story.units())

    def items(self, camera: str, most: int) -> list[Item]:
        """In order. They end before a cut, from which the walk starts afresh."""
        items: list[Item] = []
        talk, talkers, opening = 0.0, set(), self.manager.opening
        for number, move in enumerate(self.manager.ahead(self._world)):
            if len(items) == most or (number and self.is_cut(move)):
                break
            if move.kind == MoveKind.ENTER:
                camera = self._story.scenes[move.scene].camera.text or camera
            clause = self.manager.clause(move)
            if stop := self.stop_for(move, camera):
                is_free = talkers <= {stop.speaker} and not self.is_cut(move)
                items.append(Item(move, stop, talk if is_free else None, number == 0))
                talk = None
            elif move.kind in (MoveKind.STAND, MoveKind.MOVE_ON) or self.holds(move, opening):
                talk = None
            elif clause and talk is not None:
                talk += clause.pause + clause.seconds
                talkers.add(self._agents[clause.speaker])
            opening = move.kind == MoveKind.ENTER
        return items

    def is_cut(self, move: Move) -> bool:
        return move.kind == MoveKind.ENTER and self._story.scenes[move.scene].cut

    def holds(self, move: Move, opening: bool) -> bool:
        """Whether a clause is spoken standing: one with a place, or the first at a scene's."""
        if not (clause := self.manager.clause(move)):
            return False
        scene = self._story.scenes[move.scene] if opening and move.scene >= 0 else None
        greets = scene and (scene.location or (move.scene == 0 and not self._opens_with_place(0)))
        return _is_placed(clause) or clause.is_action or bool(greets) or self._answers(move)

    def stop_for(self, move: Move, camera: str) -> Stop | None:
        if move.kind == MoveKind.ENTER:
            place, lead = self._story.scenes[move.scene].location, self.manager.lead(move.scene)
            if lead and (place or (self._plans and not self._opens_with_place(move.scene))):
                return Stop(self._agents[lead], place.text, camera=camera)
        if not (clause := self.manager.clause(move)):
            return None
        speaker = self._agents[clause.speaker]
        shown = dict.fromkeys(Shown(g.target, g.sign == Sign.DETAIL) for g in clause.references)
        if clause.place or (shown and self._plans):
            return Stop(speaker, clause.place, tuple(shown), camera=camera)
        if self._plans and (clause.approaches or self._answers(move)):
            partner = self._agents.get(clause.addressee, -1) if clause.approaches else -1
            return Stop(speaker, partner=partner, camera=camera)
        return None

    def company_for(self, move: Move) -> list[int]:
        scene = move.scene if move.scene >= 0 else self.manager.scene
        clause, viewer = self.manager.clause(move), self.manager.play.viewer
        names = [clause.speaker if clause else self.manager.lead(scene)]
        names += self._story.scenes[scene].speakers if scene >= 0 else []
        names += [name.text for name in self._story.audience]
        if viewer and not self._setting.situation.scenario.agents[self._agents[viewer]].route:
            names.append(viewer)
        return [self._agents[name] for name in names if name]

    def _answers(self, move: Move) -> bool:
        """An answer that leads on to another scene is given on the way there."""
        unit = self._units[move.key]
        return move.clause == 0 and bool(unit.question) and not unit.next

    def _opens_with_place(self, scene: int) -> bool:
        """Whether its first line has one, so that there is no need to go up to the viewer."""
        for number, clause in enumerate(self.manager.play.clauses.get((scene, 0), ())):
            if number and clause.opens_line:
                break
            if _is_placed(clause):
                return True
        return False


def _is_placed(clause: Clause) -> bool:
    return bool(clause.references or clause.place or clause.approaches)
