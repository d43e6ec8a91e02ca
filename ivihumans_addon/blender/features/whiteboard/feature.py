"""The whiteboard's part in runs, bakes and checks."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.problems import AuthoringError, skipping
from ....core.take import Take
from ....core.world.scenario import Scenario
from ....core.world.stage import Drawn
from ...pipeline.feature import Feature, Watched, Watcher
from ...pipeline.scenery.reading import SetReading
from . import baking, wall_overlay
from .live import LiveBoard, foreseen
from .settings import board_settings
from .solids import site_of
from .sources import first_picture


class BoardFeature(Feature):
    order = 30
    part = "the whiteboard"
    overlays = wall_overlay.LAYERS

    _board: LiveBoard | None = None  # of the run that is starting

    def amend(self, context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
        board = board_settings(context.scene)
        if not board.live:
            return scenario
        site_of(context.scene, board)
        owners = [origin.owner for origin in reading.origins]
        if board.walls.session_uid not in owners:
            raise AuthoringError(
                f"'{board.walls.name}' is empty or does not render, so it cannot follow the board. "
                "Let it render, build the level again, or turn Live off."
            )
        pieces, index = list(scenario.scenery.pieces), owners.index(board.walls.session_uid)
        traits = {field.name: getattr(pieces[index], field.name) for field in fields(pieces[index])}
        pieces[index] = Drawn(**traits, must_be_seen=board.must_be_seen)
        self._board = LiveBoard(context.scene, index)
        return replace(scenario, scenery=replace(scenario.scenery, pieces=tuple(pieces)))

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        return self._board and self._board.direct

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        if (live := self._board) is None:
            return None
        live.join(run)
        if run.live:
            run.on_close(wall_overlay.stand_in(context, run.simulation.stage, live.piece))
        return lambda _context, inputs: live.add_to(inputs, run.simulation.time)

    def is_live(self) -> bool:
        return self._board is not None

    def watched(
        self, context: Any, scenario: Scenario, directors: Sequence[MakeDirector]
    ) -> Watched | None:
        if self._board is None:
            return None
        return Watched("the whiteboard", (), partial(foreseen, context.scene))

    def bake(self, context: Any, take: Take) -> list[str]:
        return baking.bake_walls(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        baking.clear_walls(scene)

    def check(self, context: Any, directors: Sequence[object]) -> None:
        board = board_settings(context.scene)
        if board.live:
            with skipping(board.walls, stops=False):
                first_picture(context.scene)

    def path_settings(self, owner: Any) -> Iterable[tuple[Any, str]]:
        if isinstance(owner, bpy.types.Scene):
            yield board_settings(owner), "camera_file"


FEATURE = BoardFeature
