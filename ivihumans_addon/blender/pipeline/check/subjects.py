"""Find the Blender object that a finding is about."""

from functools import cached_property
from typing import Any

import bpy

from ....core.problems import Finding
from ....core.world.layout import KeyLocation, Link
from ....core.world.scenario import Agent
from ....core.world.scenery import Thing
from ...base.markers import markers
from ...base.properties import settings_of
from ..agents.roster import FIRST_MEMBER, casts

_MARKERS = {KeyLocation: "KEY_LOCATION", Link: "LINK"}


class Subjects:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self._scene = scene

    def of(self, finding: Finding) -> tuple[Any, str]:
        """The object or None, and the member's name if it is about one of a crowd."""
        subject = finding.subject
        if isinstance(subject, Agent):
            return self._sources.get(subject.id % FIRST_MEMBER), subject.name * (
                subject.id >= FIRST_MEMBER
            )
        if isinstance(subject, KeyLocation | Link):
            alike = markers(self._scene, _MARKERS[type(subject)])
            return next((obj for obj in alike if settings_of(obj).title == subject.name), None), ""
        if isinstance(subject, Thing):  # One inside an instance is called "instancer/object".
            objects = self._scene.objects
            return objects.get(subject.name) or objects.get(subject.name.partition("/")[0]), ""
        if isinstance(subject, bpy.types.Object):
            return subject, ""
        return self._first_named(finding.message), ""

    @cached_property
    def _sources(self) -> dict[int, bpy.types.Object]:
        return {int(id_) % FIRST_MEMBER: c.source for c in casts(self._scene) for id_ in c.ids[:1]}

    def _first_named(self, message: str) -> Any:
        """A message names its object in quotes, but for one that it offers in place of a typo."""
        message = message.partition("Did you mean")[0]
        places = {obj: message.find(f"'{settings_of(obj).title}'") for obj in self._scene.objects}
        return min(
            (obj for obj in places if places[obj] >= 0), key=places.__getitem__, default=None
        )
