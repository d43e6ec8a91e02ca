"""List, change and remove crowds, the entries of their mixes, and their strokes."""

from enum import Enum
from typing import Any

import bpy
import numpy as np

from ....core.problems import AuthoringError
from ...base.arguments import assign, plain_value
from ...base.listing import (
    Field,
    ObjectListing,
    RowListing,
    store_settings,
)
from ...base.markers import NAME, markers, remove_marker
from ...base.properties import settings_of
from ...base.properties.rows import Rows
from ...base.properties.senses import sense_settings
from ...pipeline.agents.authoring import RIG, ROUTE, plans_of
from ...pipeline.agents.look_settings import TRAITS, chosen_traits
from ...pipeline.agents.roster import head_of_mix, mix_of
from ...pipeline.ground.paint import POINTS, RADIUS, add_stroke
from ...pipeline.human.building import set_look
from ...pipeline.senses.authoring import set_profile
from .authoring import (
    AMOUNTS,
    CrowdKeywords,
    add_to_mix,
    area_and_stroke,
    head_of,
    paint_crowd,
    populate,
    remove_from_mix,
    set_crowd,
    store_area,
)
from .filling import fill
from .settings import crowd_settings

Object = bpy.types.Object


def _area_of(crowd: Object) -> Object | None:
    """The crowd itself stands for its own paint or vertices."""
    stored = crowd_settings(crowd)
    return {"GROUND": None, "OBJECT": stored.object}.get(stored.area, crowd)


def _change_layout(crowd: Object, **values: Any) -> None:
    stored, own = crowd_settings(crowd), settings_of(crowd)
    before = {"area": stored.area, "object": stored.object, "children": stored.children}
    painted = [(POINTS.read(each), RADIUS.read(each), each.kind) for each in own.strokes]
    try:
        if (area := values.pop("area", crowd)) is not crowd:
            store_area(crowd, *area_and_stroke(area, own.title))
        store_settings(stored, {"children": values.pop("children", stored.children)}, "Crowd")
        set_crowd(crowd, **values)
    except AuthoringError:
        assign(stored, before)
        own.strokes.clear()
        for points, radius, kind in painted:
            add_stroke(crowd, np.array(points), radius, kind)
        raise


def _stored(name: str) -> Field:
    def read(crowd: Object) -> Any:
        stored = crowd_settings(crowd)
        is_unused = AMOUNTS.get(name, stored.amount) != stored.amount
        return None if is_unused else plain_value(getattr(stored, name))

    return Field(read)


def _plan(name: str) -> Field:
    def store(crowd: Object, value: Any) -> None:
        store_settings(plans_of(crowd), {name: value}, "Crowd")

    return Field(lambda crowd: plain_value(getattr(plans_of(crowd), name)), store)


def _look_of(entry: Object) -> dict[str, Any]:
    chosen = [each for each in chosen_traits(entry).items() if each[0] != "packs"]
    return {trait: to.name if isinstance(to, Enum) else plain_value(to) for trait, to in chosen}


def _store_look(entry: Object, look: Any) -> None:
    set_look(entry, **dict.fromkeys(TRAITS) | (look or {}))


def _store_profile(entry: Object, name: str | None) -> None:
    if name is None:
        sense_settings(entry).profile = ""
    else:
        set_profile(entry, name)


def _is_head(obj: Object) -> bool:
    return settings_of(obj).kind == "CROWD" and head_of_mix(obj) == obj


def _crowds() -> list[Object]:
    """The crowds, entrances among them. The `area` of one that is painted is the crowd itself."""
    return [obj for obj in markers(bpy.context.scene, "CROWD") if _is_head(obj)]


def entrances() -> list[Object]:
    """Those of the crowds that enter at a rate."""
    return [obj for obj in _crowds() if crowd_settings(obj).amount == "RATE"]


def _mix(crowd: Object) -> list[Object]:
    """The entries of a crowd's mix. The first is the crowd itself."""
    return mix_of(bpy.context.scene, head_of(crowd))


_ENTRY = {
    "name": NAME,
    "profile": Field(lambda entry: sense_settings(entry).profile or None, _store_profile),
    "rig": RIG,
    "look": Field(_look_of, _store_look),
    "share": _stored("share"),
    "children": _stored("children"),
}
crowds = ObjectListing(
    find=_crowds,
    noun="crowd",
    add=populate,
    but=("heading", "mix"),
    includes=_is_head,
    fields={
        **_ENTRY,
        **{name: _stored(name) for name in CrowdKeywords.__annotations__},
        **{name: _plan(name) for name in ("speed", "any_exit", "loop", "delay", "senses")},
        "route": ROUTE,
        "area": Field(_area_of),
    },
    setter=_change_layout,
    remover=remove_marker,
)
mix = ObjectListing(
    find=_mix,
    noun="entry",
    add=add_to_mix,
    but=("crowd",),
    includes=lambda obj: settings_of(obj).kind == "CROWD" and not _is_head(obj),
    fields=_ENTRY,
    setter=_change_layout,
    remover=remove_from_mix,
)


def _strokes(crowd: Object) -> Any:
    """The strokes of a crowd's painted area, earliest first. A change lays the crowd out again."""
    return settings_of(head_of(crowd)).strokes


def _repaint(stroke: Any, **values: Any) -> None:
    def store(points: Any, radius: float, erase: bool) -> None:
        assert POINTS.store and RADIUS.store
        POINTS.store(stroke, points)
        RADIUS.store(stroke, radius)
        stroke.kind = "ERASE" if erase else "WALK"

    before = crowd_strokes.read(stroke)
    try:
        store(**before | values)
        fill(bpy.context, stroke.id_data)
    except AuthoringError:
        store(**before)
        raise


def _remove_stroke(stroke: Any) -> None:
    """It is tried as a stroke that erases nothing, as the rest may leave its people no room."""
    crowd = stroke.id_data
    _repaint(stroke, points=[np.add(POINTS.read(stroke)[0], (0, 0, 1e4))], radius=1e-3, erase=True)
    rows = Rows(settings_of(crowd), "strokes", "")
    rows.remove(list(rows.items).index(stroke))


crowd_strokes = RowListing(
    find=_strokes,
    noun="stroke",
    add=paint_crowd,
    but=("crowd",),
    fields={
        "points": Field(POINTS.read),
        "radius": Field(RADIUS.read),
        "erase": Field(lambda stroke: stroke.kind == "ERASE"),
    },
    setter=_repaint,
    remover=_remove_stroke,
    in_order=False,
)
