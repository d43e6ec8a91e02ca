"""The calls that make and change crowds."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from numbers import Real
from typing import Any, TypedDict, Unpack

import bpy
import numpy as np

from ....core.actions.registry import verbs
from ....core.problems import AuthoringError
from ...base.arguments import assign, check_options, check_ranges
from ...base.keywords import Point, require_keywords, stores
from ...base.listing import (
    store_given,
)
from ...base.markers import attach_to, remove_marker
from ...base.properties import settings_of
from ...base.properties.mixes import SHARED
from ...base.properties.objects import AgentSettings
from ...base.properties.senses import sense_settings
from ...base.properties.verbs import CROWD_SPREAD
from ...base.units import world_matrix
from ...base.versions import claim
from ...pipeline.agents.authoring import Stop, new_empty_crowd
from ...pipeline.agents.look_settings import LookKeywords, look_settings
from ...pipeline.agents.roster import head_of_mix, mix_of
from ...pipeline.bake.authoring import set_rig
from ...pipeline.ground.paint import add_stroke, check_stroke
from ...pipeline.human.building import set_look
from ...pipeline.senses.authoring import set_profile
from ...pipeline.smart_objects.verb_rows import store_with_parameters, target_named
from .filling import fill
from .settings import MOST_PEOPLE, CrowdSettings, SceneCrowds, can_be_area, crowd_settings

Object = bpy.types.Object

AMOUNTS = {"count": "COUNT", "density": "DENSITY", "rate": "RATE"}
_NUMBERS = (*AMOUNTS, "duration", "width", "seed", "stroll_for", "chat_for")
_NUMBERS += ("couples", "families", "hand_in_hand", "chatting", "seated", "throughout")

Area = Object | str | Point | Iterable[Point] | None


class _Life(TypedDict, total=False):
    throughout: bool
    width: float
    seed: int
    couples: float
    families: float
    hand_in_hand: float
    chatting: float
    seated: float
    activity: str
    stroll_for: float
    chat_for: float


class FillKeywords(_Life, total=False):
    density: float | None
    rate: float | None
    duration: float | None


class CrowdKeywords(FillKeywords, total=False):
    count: int | None


class MixKeywords(TypedDict, total=False):
    share: float
    name: str | None
    profile: str | None
    rig: Object | None
    look: LookKeywords | None
    children: bool


class EntranceKeywords(_Life, total=False):
    speed: float
    route: Iterable[Stop] | None
    any_exit: bool
    loop: bool
    delay: float
    senses: bool
    heading: float | None
    mix: Iterable[MixKeywords]


@stores(CrowdSettings, AgentSettings)
def populate(
    name: str,
    area: Area = None,
    count: int | None = None,
    *,
    speed: float = 1.34,
    route: Iterable[Stop] | None = (),
    any_exit: bool = False,
    loop: bool = False,
    delay: float = 0.0,
    senses: bool = True,
    heading: float | None = None,
    mix: Iterable[MixKeywords] = (),
    **settings: Unpack[FillKeywords],
) -> Object:
    """Fill an area with a new crowd, by `count` or by `density`, and return its object.

    `area` is a mesh, a curve, a key location or an empty, or its name; a point; the points of a
    stroke; or None for all the ground. Each of `mix` holds keywords of `add_to_mix`, and the first
    is the crowd itself. With nowhere to go, the crowd wanders.
    """
    scene, given = bpy.context.scene, {"count": count, **settings}
    if all(given.get(amount) is None for amount in AMOUNTS):
        raise AuthoringError(f"Crowd '{name}' needs a count or a density.")
    filled, stroke = area_and_stroke(area, name)
    at = world_matrix(filled).translation if filled else (0, 0, 0) if stroke is None else stroke[0]
    options = {"speed": speed, "route": route, "loop": loop, "delay": delay, "senses": senses}
    crowd = new_empty_crowd(scene, name, at, heading or 0.0, any_exit=any_exit, **options)
    with removed_on_failure(crowd):
        stored, bound = crowd_settings(crowd), any_exit or len(settings_of(crowd).agent.route)
        stored.activity, stored.aligned = "ROUTE" if bound else "WANDER", heading is not None
        count = _store(crowd, given)
        store_area(crowd, filled, stroke)
        for number, entry in enumerate(mix):
            _dress(_new_entry(crowd, entry.get("name")) if number else crowd, entry)
        fill(bpy.context, crowd, count)
    return crowd


@stores(CrowdSettings, AgentSettings)
def add_entrance(
    name: str,
    area: Area,
    rate: float,
    duration: float | None = None,
    **options: Unpack[EntranceKeywords],
) -> Object:
    """Add a crowd that enters through an `area`, and return its object.

    It is open for `duration` seconds after its `delay`: by default the pre-roll and the scene's
    frames, whatever they become. `area` and `mix` are as for `populate`.
    """
    options.setdefault("throughout", duration is None)
    return populate(name, area, rate=rate, duration=duration, **options)


@stores(CrowdSettings)
def set_crowd(crowd: Object, share: float | None = None, **settings: Unpack[CrowdKeywords]) -> None:
    """Change a crowd's settings, and lay it out again if it has an area.

    `activity`, `stroll_for` and `chat_for` alone move nobody.
    """
    head = head_of(crowd)
    stored = crowd_settings(head)
    before = {name: getattr(stored, name) for name in (*_NUMBERS, "amount", "activity")}
    only_plans = settings and set(settings) <= {"activity", "stroll_for", "chat_for"}
    old_share = crowd_settings(crowd).share
    try:
        if share is not None:
            _dress(crowd, {"share": share, "children": crowd_settings(crowd).children})
        count = _store(head, settings)
        if share is not None or not only_plans:
            fill(bpy.context, head, count)
    except AuthoringError:
        crowd_settings(crowd).share = old_share
        for name, value in before.items():
            setattr(stored, name, value)
        raise


@stores(CrowdSettings, share="joining")
def set_activity(
    crowd: Object,
    activity: str,
    target: Object | str | None = None,
    *,
    seconds: float = 0.0,
    share: float = 1.0,
    spread: float = CROWD_SPREAD,
    parameters: Mapping[str, Any] | None = None,
) -> None:
    """Have a crowd do a verb again and again while it has no script, such as "WAVE" at a stage.

    `parameters` are the verb's, such as `{"hand": "LEFT"}`. A gesture is made along the route.
    """
    values = {"activity": activity, "target": target_named(target), "seconds": seconds}
    values |= {"joining": share, "spread": spread, "parameters": parameters}
    store_with_parameters(
        crowd_settings(head_of(crowd)), values, "Crowd", verbs().get(str(activity).upper())
    )


def paint_crowd(crowd: Object, points: Iterable[Point], radius: float, erase: bool = False) -> None:
    """Add a stroke of a `radius` through `points` to a crowd's area, or `erase` one from it.

    The crowd is laid out again.
    """
    paint_lines(crowd, [_stroke(points, radius)], radius, erase)


def paint_lines(crowd: Object, lines: list[Any], radius: float, erase: bool = False) -> None:
    head = head_of(crowd)
    stored, strokes = crowd_settings(head), settings_of(head).strokes
    area, known, stored.area = stored.area, len(strokes), "PAINT"
    for line in lines:
        add_stroke(head, line, radius, "ERASE" if erase else "WALK")
    try:
        fill(bpy.context, head)
    except AuthoringError:
        stored.area = area
        while len(strokes) > known:
            strokes.remove(known)
        raise


@stores(CrowdSettings)
def add_to_mix(
    crowd: Object,
    share: float = 1.0,
    *,
    name: str | None = None,
    profile: str | None = None,
    rig: Object | None = None,
    look: LookKeywords | None = None,
    children: bool = False,
) -> Object:
    """Add a kind of person to a crowd, and deal its people again. The crowd's own share is 1.

    Returns a crowd object, which also takes a tag or a script. `rig` is as for `set_rig`, and
    `look` holds keywords of `set_look`.
    """
    head = head_of(crowd)
    entry = _new_entry(head, name)
    with removed_on_failure(entry):
        body = {"profile": profile, "rig": rig, "look": look}
        _dress(entry, {"share": share, "children": children, **body})
        fill(bpy.context, head)
    return entry


@stores(SceneCrowds, keep_clear="clear_radius")
def set_crowd_camera(keep_clear: float | None = None, unseen: bool | None = None) -> None:
    """Change how all crowds treat the camera. None changes nothing."""
    values = {"clear_radius": keep_clear, "unseen": unseen}
    store_given(crowd_settings(bpy.context.scene), values, "The camera's zone in")


@contextmanager
def removed_on_failure(crowd: Object) -> Iterator[None]:
    try:
        yield
    except Exception:
        made: list[Any] = (
            mix_of(bpy.context.scene, crowd) if head_of_mix(crowd) == crowd else [crowd]
        )
        bpy.data.batch_remove([*made, *(obj.data for obj in made)])
        raise


def head_of(crowd: Any) -> Object:
    if not isinstance(crowd, Object) or settings_of(crowd).kind != "CROWD":
        raise AuthoringError(f"{getattr(crowd, 'name', crowd)!r} is not a crowd.")
    claim(bpy.context.scene)
    return head_of_mix(crowd)


def area_and_stroke(area: Any, name: str) -> tuple[Any, Any]:
    """The object that is to be filled, or else the stroke. Neither for all the ground."""
    bpy.context.view_layer.update()
    if isinstance(area, str):
        named = [obj for obj in bpy.context.scene.objects if settings_of(obj).title == area]
        if not named:
            raise AuthoringError(f"Crowd '{name}' is to fill '{area}', which the scene lacks.")
        area = named[0]
    if isinstance(area, Object) and not can_be_area(None, area):
        raise AuthoringError(
            f"Crowd '{name}' cannot fill '{area.name}'. "
            "Give a mesh, a curve, a key location or an empty."
        )
    return (area, None) if area is None or isinstance(area, Object) else (None, _stroke(area, 1.0))


def store_area(crowd: Object, area: Object | None, stroke: Any) -> None:
    stored = crowd_settings(crowd)
    stored.area = "OBJECT" if area else "GROUND" if stroke is None else "PAINT"
    stored.object = area
    if stroke is not None:
        settings_of(crowd).strokes.clear()
        add_stroke(crowd, stroke, stored.width / 2, "WALK")


def _stroke(points: Any, radius: float) -> Any:
    """A single point makes a disc."""
    points = list(points) if isinstance(points, Iterator) else points
    lone = hasattr(points, "__len__") and len(points) == 3 and np.isscalar(points[0])
    return check_stroke([points] if lone else points, radius, "WALK", {})


def _store(head: Object, settings: Mapping[str, Any]) -> int | None:
    """Returns the count, as one too large to store must still be told how many would fit."""
    stored, title = crowd_settings(head), settings_of(head).title
    given = {name: value for name, value in settings.items() if value is not None}
    amounts = [amount for name, amount in AMOUNTS.items() if name in given]
    if len(amounts) > 1:
        raise AuthoringError(f"Crowd '{title}' takes a count, a density or a rate, but only one.")
    count: Any = given.get("count")
    if isinstance(given.get("count"), Real) and MOST_PEOPLE < count < inf:
        given["count"] = MOST_PEOPLE
    given = check_options(CrowdSettings, "Crowd", title.strip(), given)
    assign(stored, given | {"amount": amounts[0] if amounts else stored.amount})
    return count and int(count)


def _new_entry(head: Object, name: str | None) -> Object:
    scene, own = bpy.context.scene, settings_of(head).agent
    taken = {settings_of(obj).title for obj in scene.objects}
    names = (f"{settings_of(head).title}, kind {n}" for n in range(2, len(taken) + 3))
    name = name or next(each for each in names if each not in taken)
    at = world_matrix(head).translation
    entry = new_empty_crowd(scene, name, at, 0.0, speed=own.speed, senses=own.senses, in_mix=True)
    attach_to(entry, head)
    sense_settings(entry).profile = sense_settings(head).profile
    settings_of(entry).agent.follows = set(SHARED)
    for name in ("packs", "kind"):
        setattr(look_settings(entry), name, getattr(look_settings(head), name))
    return entry


def _dress(entry: Object, kind: Mapping[str, Any]) -> None:
    """`kind` holds keywords of `add_to_mix`."""
    title, stored = settings_of(entry).title, crowd_settings(entry)
    require_keywords("An entry of a mix", kind, MixKeywords.__annotations__)
    check_ranges(CrowdSettings, f"Entry '{title}'", share=kind.get("share", 1.0))
    stored.share, stored.children = float(kind.get("share", 1.0)), bool(kind.get("children"))
    if kind.get("profile") is not None:
        set_profile(entry, kind["profile"])
    if kind.get("rig") is not None:
        set_rig(entry, kind["rig"], match_height=True)
    look: Any = kind.get("look") or {}
    set_look(entry, **look)


def remove_from_mix(entry: Object) -> None:
    """Its people are dealt among the other entries."""
    share, crowd_settings(entry).share = crowd_settings(entry).share, 0
    try:
        fill(bpy.context, head_of_mix(entry))
    finally:
        crowd_settings(entry).share = share
    remove_marker(entry)
