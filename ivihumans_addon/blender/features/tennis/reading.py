"""Read the scene's tennis match as a `Fixture`."""

from functools import partial
from typing import Any

import bpy
import numpy as np

from ....core.motion.rotations import Z, about, to_matrix
from ....core.problems import AuthoringError, all_of
from ....core.tennis.court import Court
from ....core.tennis.match import Fixture
from ....core.tennis.scoring import Rules
from ....core.world.scenario import Scenario
from ...base.objects import in_scene
from ...base.properties import settings_of
from ...base.units import heading_of, in_metres, unit_scale, world_matrix
from ...pipeline.agents.roster import members
from ...pipeline.scenery.animated import is_animated
from ...pipeline.scenery.reading import SetReading
from .settings import ROLES, tennis_settings

_MEND = "under Agents > Tennis"


def has_match(scene: bpy.types.Scene) -> bool:
    return in_scene(scene, tennis_settings(scene).court)


def read_fixture(scene: Any, reading: SetReading, scenario: Scenario) -> Fixture:
    settings = tennis_settings(scene)
    rows = {m.source: row for row, m in enumerate(members(scene))}
    first, second, referee, court, ball = all_of(
        *(partial(_row_of, settings, role, rows) for role in ROLES),
        partial(_court, settings.court, unit_scale(scene)),
        partial(_ball, settings, reading, scenario),
    )
    return Fixture(
        court,
        ball,
        (first, second),
        referee,
        (settings.first_skill, settings.second_skill),
        Rules(settings.games, settings.sets, settings.change_ends),
    )


def _row_of(settings: Any, role: str, rows: dict[Any, int]) -> int:
    agent, agents = getattr(settings, role), [getattr(settings, each) for each in ROLES]
    if agent not in rows or settings_of(agent).kind != "AGENT":
        raise AuthoringError(
            f"The match on '{settings.court.name}' has no {role.replace('_', ' ')}. "
            f"Choose an agent {_MEND}.",
            settings.court,
        )
    if agents.count(agent) > 1:
        raise AuthoringError(
            f"Agent '{settings_of(agent).title}' has two parts in the tennis match. "
            f"Choose three different agents {_MEND}.",
            agent,
        )
    return rows[agent]


def _court(obj: Any, scale: float) -> Court:
    matrix, heading = in_metres(world_matrix(obj), scale), heading_of(obj)
    if not np.allclose(matrix[:3, :3], to_matrix(about(Z, heading)), atol=2e-3):
        raise AuthoringError(
            f"Tennis court '{obj.name}' must be level and of its true size. Turn it about Z "
            f"alone, and give it a scale of {1 / scale:g}.",
            obj,
        )
    if is_animated(obj):
        raise AuthoringError(
            f"Tennis court '{obj.name}' is animated. It must stay still for a match.",
            obj,
        )
    return Court(matrix[:3, 3], heading)


def _ball(settings: Any, reading: SetReading, scenario: Scenario) -> int:
    ball, uids = settings.ball, reading.thing_uids
    thing = uids.index(ball.session_uid) if ball and ball.session_uid in uids else -1
    if all(piece.thing != thing for piece in scenario.scenery.pieces):
        raise AuthoringError(
            f"The match on '{settings.court.name}' has no ball. "
            f"Choose an object that shows in a render {_MEND}.",
            settings.court,
        )
    if is_animated(ball):
        raise AuthoringError(
            f"Tennis ball '{ball.name}' is animated. Clear that, as the match moves it.",
            ball,
        )
    return thing
