"""The calls that add posed people, one by one or by the brush, and that re-pose and swap them."""

import zlib
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Literal

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.geometry import wrapped
from ....core.problems import AuthoringError
from ....core.stills.brushing import Fill, along_stroke
from ....core.stills.room import Room
from ....core.stills.spot import Spot, Stance
from ...base.arguments import assign, check_options, finite, require_name
from ...base.datablocks.replacing import discard_unused
from ...base.keywords import stores
from ...base.listing import Field, ObjectListing
from ...base.markers import HEADING, LOCATION, NAME, numbered_name, turn_marker
from ...base.progress import finished
from ...base.stamps import POSED, put
from ...base.units import unit_scale
from ...base.versions import claim
from .people import (
    MOMENT,
    add_at,
    making,
    places_of,
    remove_people,
    repose,
    room_around,
    seat_under,
)
from .settings import MOST_AT_ONCE, StillSettings, posed_in, still_settings, stills_settings

Object = bpy.types.Object
_PLACING = "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"


@stores(StillSettings)
def add_posed_person(
    name: str,
    location: Sequence[float],
    heading: float = 0.0,
    stance: Literal["STANDING", "WALKING", "RUNNING", "SEATED"] = "STANDING",
    doing: str = "ANYTHING",
) -> Object:
    """Put someone in a pose for a still picture, with no simulation.

    A seated person takes the seat that is at `location`, and faces as it does.
    """
    context, scene = bpy.context, bpy.context.scene
    require_name(name)
    chosen = check_options(StillSettings, "Person", name, {"stance": stance, "doing": doing})
    position = finite(location, (3,), f"The location of '{name}'") * unit_scale(scene)
    spot = Spot(position, float(finite(heading, (), f"The heading of '{name}'")))
    claim(scene)
    room = room_around(context, position[None])
    if chosen["stance"] == "SEATED":
        spot = seat_under(room, position, name)
    spot = replace(spot, stance=Stance[chosen["stance"]], doing=chosen["doing"])
    with making() as made:
        return add_at(scene, spot, _id_of(name), made, room, name)


def _id_of(name: str) -> int:
    return 1 + zlib.crc32(name.encode()) // 2


def filling(
    scene: Any, spots: Sequence[Spot], room: Room, seed: int
) -> Generator[float, None, list[Any]]:
    """Put somebody new at each spot."""
    with making() as made:
        for done, spot in enumerate(spots):
            yield done / len(spots)
            name = numbered_name(scene, "Person")
            add_at(scene, spot, _id_of(f"{name} {seed}"), made, room, name)
    return made


def brushing(
    context: Any, lines: Sequence[Array], radius: float
) -> Generator[float, None, list[Any]]:
    """Along lines of points in metres, by the scene's settings."""
    scene, usual = context.scene, stills_settings(context.scene)
    points, seed = np.concatenate(lines), zlib.crc32(np.round(lines[0][0], 2).tobytes())
    room = room_around(context, np.concatenate([points - radius, points + radius]))
    spots, taken = list[Spot](), places_of([p for p in posed_in(scene) if p.visible_get()])
    random, fill = np.random.default_rng(seed), Fill[usual.fill]
    for line in lines:
        others = np.concatenate([taken, np.reshape([spot.position for spot in spots], (-1, 3))])
        spots += along_stroke(line, radius, fill, usual.spacing, room, others, random)
        if len(spots) > MOST_AT_ONCE:
            raise AuthoringError(
                f"That stroke would put down more than {MOST_AT_ONCE} people. Raise the Spacing."
            )
    if not spots and room.cramped:
        raise AuthoringError("Nobody has room on that seat. Pull it out from its table.")
    if not spots:
        raise AuthoringError(
            f"There is no {'free seat' if fill == Fill.SEATED else 'room'} under the brush."
        )
    return (yield from filling(scene, spots, room, seed))


def _required(people: Object | Iterable[Object]) -> list[Any]:
    listed = [people] if isinstance(people, Object) else list(people)
    for each in listed:
        if not (isinstance(each, Object) and POSED in each):
            raise AuthoringError(f"{getattr(each, 'name', each)!r} is not a posed person.")
    claim(bpy.context.scene)
    bpy.context.view_layer.update()
    return listed


def rebuilding(
    people: Sequence[Any], changes: Sequence[dict[str, Any]]
) -> Generator[float, None, None]:
    """Store each one's changes and build them again: all of them, or else none."""
    room, meshes = room_around(bpy.context, places_of(people)), [obj.data for obj in people]
    with ExitStack() as undo:
        for done, (obj, values) in enumerate(zip(people, changes, strict=True)):
            yield done / len(people)
            if obj.library or obj.mode != "OBJECT":
                raise AuthoringError(f"'{obj.name}' is linked, or is not in Object Mode.")
            own = still_settings(obj)
            undo.callback(assign, own, {name: getattr(own, name) for name in values})
            undo.callback(_restore, obj, obj.data, _marks(obj))
            for name in _PLACING:
                undo.callback(setattr, obj, name, getattr(obj, name)[:])
            assign(own, values)
            if values.keys() & {"stance", "doing", "variation"}:
                obj.pop(MOMENT, None)
            repose(bpy.context.scene, obj, room)
        undo.pop_all()
    discard_unused(meshes)
    for obj in people:
        obj.data.name = obj.name


def _marks(obj: Any) -> dict[str, Any]:
    return {mark: obj[mark] for mark in (POSED, MOMENT) if mark in obj}


def _restore(obj: Any, mesh: Any, marks: dict[str, Any]) -> None:
    new, obj.data = obj.data, mesh
    for mark, value in marks.items():
        put(obj, mark, value)
    discard_unused([new])


def reposed(obj: Any, stance: str | None = None, doing: str | None = None) -> dict[str, Any]:
    """The changes for another pose."""
    given = {name: to for name, to in (("stance", stance), ("doing", doing)) if to is not None}
    changes = check_options(StillSettings, "Person", obj.name, given)
    keeps_gaze = still_settings(obj).attends and changes.get("doing", "TALK") in ("TALK", "LISTEN")
    return changes | {
        "variation": (still_settings(obj).variation + 1) % 2**31,
        "attends": keeps_gaze,
    }


def swapped(obj: Any) -> dict[str, Any]:
    """The changes for another person. A frozen pose suits only one height, so that stays."""
    person = _id_of(f"{still_settings(obj).person} {obj.name}")  # so that duplicates part
    return {"person": str(person), "character": None, "as_instance": False}


def repose_people(
    people: Object | Iterable[Object],
    stance: Literal["STANDING", "WALKING", "RUNNING", "SEATED"] | None = None,
    doing: str | None = None,
) -> None:
    """Give posed `people` another pose, which fits the floor or the seat where they now are.

    With no `stance` or `doing`, it is another of the same kind.
    """
    if listed := _required(people):
        finished(rebuilding(listed, [reposed(obj, stance, doing) for obj in listed]))


def swap_people(people: Object | Iterable[Object]) -> None:
    """Put other `people` in the places and poses of these. What their Look sets stays."""
    if listed := _required(people):
        finished(rebuilding(listed, [*map(swapped, listed)]))


def _change(obj: Any, **values: Any) -> None:
    finished(rebuilding([obj], [check_options(StillSettings, "Person", obj.name, values)]))


def _posed_people() -> list[Object]:
    """The scene's posed people."""
    return posed_in(bpy.context.scene)


def _turn(obj: Any, heading: float) -> None:
    turn_marker(obj, float(finite(heading, (), f"The heading of '{obj.name}'")) + np.pi / 2)


_FACING = Field(lambda obj: float(wrapped(HEADING.read(obj) - np.pi / 2)), _turn)
posed_people = ObjectListing(
    find=_posed_people,
    noun="posed person",
    add=add_posed_person,
    includes=lambda obj: POSED in obj,
    group=still_settings,
    fields={"name": NAME, "location": LOCATION, "heading": _FACING},
    setter=_change,
    remover=lambda obj: remove_people([obj]),
)
