"""Shared worlds: hosting a run for clients, and joining another Blender's."""

from functools import partial
from typing import Any

from bpy.props import PointerProperty

from ...core.behaviour.situation import MakeDirector
from ...core.net.remote import Remote
from ...core.world.scenario import Scenario
from ..features import Feature, Watcher
from .avatars import add_avatar, avatar_rows
from .hosting import current_hosting, is_serving
from .joining import current_visit, join
from .recovering import recover_take
from .serving import serve
from .settings import CLASSES, OWNERS

__all__ = ["CLASSES", "FEATURE", "add_avatar", "join", "recover_take", "serve"]


class _Net(Feature):
    def director(self, context: Any, reading: Any, scenario: Scenario) -> MakeDirector | None:
        avatars = avatar_rows(context.scene, scenario)
        return partial(Remote, avatars=avatars) if avatars or is_serving() else None

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        if hosting := current_hosting():
            hosting.attach(run)
            return hosting.add_inputs
        return None


FEATURE = _Net()


def attach() -> None:
    for owner, group in OWNERS.items():
        setattr(owner, "ivihumans_net", PointerProperty(type=group))  # noqa: B010


def detach() -> None:
    if visit := current_visit():
        visit.leave()
    for owner in OWNERS:
        delattr(owner, "ivihumans_net")
