"""The calls that make and change crowds."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from numbers import Real
from typing import Any

import bpy
import numpy as np

from ....core.problems import AuthoringError
from ...base.arguments import assign, check_options, check_ranges
from ...base.markers import attach_to
from ...base.properties import settings_of
from ...base.properties.mixes import SHARED
from ...base.properties.senses import sense_settings
from ...base.units import world_matrix
from ...base.versions import claim
from ...pipeline.agents.authoring import Stop, new_empty_crowd
from ...pipeline.agents.roster import head_of_mix, mix_of
from ...pipeline.bake.authoring import set_rig
from ...pipeline.ground.paint import add_stroke, check_stroke
from ...pipeline.human.building import set_look
from ...pipeline.senses.authoring import set_profile
from .filling import fill
from .settings import MOST_PEOPLE, CrowdSettings, SceneCrowds, can_be_area, crowd_settings

Object = bpy.types.Object

_AMOUNTS = {"count": "COUNT", "density": "DENSITY", "rate": "RATE"}
_NUMBERS = (*_AMOUNTS, "duration", "width", "seed", "stroll_for", "chat_for")
_NUMBERS += ("couples", "families", "chatting", "seated", "throughout")


def populate(
    name: str,
    area: Any = None,
    count: int | None = None,
    *,
    speed: float = 1.34,
    route: Iterable[Stop] | None = (),
    any_exit: bool = False,
    loop: bool = False,
    delay: float = 0.0,
    senses: bool = True,
    heading: float | None = None,
    mix: Iterable[Mapping[str, Any]] = (),
    **settings: Any,
) -> Object:
    """Fill an area with a new crowd, by `count` or by `density` in people for each square metre.

    `area` is a mesh, a curve, a key location, an empty, the points of a painted stroke, or None for
    all the ground. Each of `mix` holds keywords of `add_to_mix`; the first is the crowd itself.
    `settings` are those of `set_crowd`. With nowhere to go, the crowd wanders.
    """
    scene, given = bpy.context.scene, {"count": count, **settings}
    if all(given.get(amount) is None for amount in _AMOUNTS):
        raise AuthoringError(f"Crowd '{name}' needs a count or a density.")
    area = _area_object(area, name)
    stroke = None if area is None or isinstance(area, Object) else _stroke(area, 1.0)
    at = (
        (0, 0, 0)
        if area is None
        else world_matrix(area).translation
        if stroke is None
        else stroke[0]
    )
    options = {"speed": speed, "route": route, "loop": loop, "delay": delay, "senses": senses}
    crowd = new_empty_crowd(scene, name, at, heading or 0.0, any_exit=any_exit, **options)
    with removed_on_failure(crowd):
        stored, bound = crowd_settings(crowd), any_exit or len(settings_of(crowd).agent.route)
        stored.area = "GROUND" if area is None else "OBJECT" if stroke is None else "PAINT"
        stored.object = area if stroke is None else None
        stored.activity, stored.aligned = "ROUTE" if bound else "WANDER", heading is not None
        count = _store(crowd, given)
        if stroke is not None:
            add_stroke(crowd, stroke, stored.width / 2, "WALK")
        for number, entry in enumerate(mix):
            _dress(_new_entry(crowd, entry.get("name")) if number else crowd, entry)
        fill(bpy.context, crowd, count)
    return crowd


def add_entrance(
    name: str, area: Any, rate: float, duration: float | None = None, **options: Any
) -> Object:
    """A crowd that enters through an area, or round a point, at `rate` people a minute.

    It is open for `duration` seconds after its `delay`: by default the pre-roll and the scene's
    frames, whatever they become. `options` are those of `populate`.
    """
    options = {"throughout": duration is None, **options}
    return populate(name, area, rate=rate, duration=duration, **options)


def set_crowd(crowd: Object, share: float | None = None, **settings: Any) -> None:
    """Change a crowd's settings, and lay it out again if it has an area. No other crowd changes.

    They are `count`, `density`, `rate`, `duration`, `throughout`, `width`, `seed`, `couples`,
    `families`, `chatting`, `seated`, `activity`, `stroll_for` and `chat_for`. `share` is that of
    this entry of the mix.
    """
    head = _head(crowd)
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
    except (AuthoringError, TypeError):
        crowd_settings(crowd).share = old_share
        for name, value in before.items():
            setattr(stored, name, value)
        raise


def paint_crowd(crowd: Object, points: Iterable[Any], radius: float, erase: bool = False) -> None:
    """Add a stroke to a crowd's painted area, or take one from it, and lay it out again."""
    paint_lines(crowd, [_stroke(points, radius)], radius, erase)


def paint_lines(crowd: Object, lines: list[Any], radius: float, erase: bool = False) -> None:
    head = _head(crowd)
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


def add_to_mix(
    crowd: Object,
    share: float = 1.0,
    *,
    name: str | None = None,
    profile: str | None = None,
    rig: Object | None = None,
    look: Mapping[str, Any] | None = None,
    children: bool = False,
) -> Object:
    """Add a kind of person to a crowd, and deal its people again. The crowd's own share is 1.

    Returns a crowd object, which takes any look, character, profile, tag or script. With
    `children`, it plays the families' children.
    """
    head = _head(crowd)
    entry = _new_entry(head, name)
    with removed_on_failure(entry):
        body = {"profile": profile, "rig": rig, "look": look}
        _dress(entry, {"share": share, "children": children, **body})
        fill(bpy.context, head)
    return entry


def set_crowd_camera(keep_clear: float | None = None, unseen: bool | None = None) -> None:
    """Crowds keep `keep_clear` metres from the camera. With `unseen`, all come and go off shot."""
    claim(bpy.context.scene)
    stored = crowd_settings(bpy.context.scene)
    if keep_clear is not None:
        check_ranges(SceneCrowds, "The camera's zone", clear_radius=keep_clear)
        stored.clear_radius = keep_clear
    if unseen is not None:
        stored.unseen = bool(unseen)


@contextmanager
def removed_on_failure(crowd: Object) -> Iterator[None]:
    try:
        yield
    except Exception:
        made = mix_of(bpy.context.scene, crowd) if head_of_mix(crowd) == crowd else [crowd]
        bpy.data.batch_remove([*made, *(obj.data for obj in made)])
        raise


def _head(crowd: Any) -> Object:
    if not isinstance(crowd, Object) or settings_of(crowd).kind != "CROWD":
        raise AuthoringError(f"{getattr(crowd, 'name', crowd)!r} is not a crowd.")
    claim(bpy.context.scene)
    return head_of_mix(crowd)


def _area_object(area: Any, name: str) -> Any:
    """The object that a name stands for; anything else as it is."""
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
    return area


def _stroke(points: Any, radius: float) -> Any:
    """A single point makes a disc."""
    points = list(points) if isinstance(points, Iterator) else points
    lone = hasattr(points, "__len__") and len(points) == 3 and np.isscalar(points[0])
    return check_stroke([points] if lone else points, radius, "WALK", {})


def _store(head: Object, settings: Mapping[str, Any]) -> int | None:
    """Returns the count, as one too large to store must still be told how many would fit."""
    stored, title = crowd_settings(head), settings_of(head).title
    if unknown := set(settings) - {*_NUMBERS, "activity"}:
        raise TypeError(f"A crowd has no setting {unknown.pop()!r}")
    given = {name: value for name, value in settings.items() if value is not None}
    amounts = [amount for name, amount in _AMOUNTS.items() if name in given]
    if len(amounts) > 1:
        raise AuthoringError(f"Crowd '{title}' takes a count, a density or a rate, but only one.")
    count: Any = given.get("count")
    if isinstance(given.get("count"), Real) and MOST_PEOPLE < count < inf:
        given["count"] = MOST_PEOPLE
    check_options(CrowdSettings, "Crowd", title.strip(), given)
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
    return entry


def _dress(entry: Object, kind: Mapping[str, Any]) -> None:
    """`kind` holds keywords of `add_to_mix`."""
    title, stored = settings_of(entry).title, crowd_settings(entry)
    if unknown := set(kind) - {"share", "name", "profile", "rig", "look", "children"}:
        raise TypeError(f"An entry of a mix has no setting {unknown.pop()!r}")
    check_ranges(CrowdSettings, f"Entry '{title}'", share=kind.get("share", 1.0))
    stored.share, stored.children = float(kind.get("share", 1.0)), bool(kind.get("children"))
    if kind.get("profile") is not None:
        set_profile(entry, kind["profile"])
    if kind.get("rig") is not None:
        set_rig(entry, kind["rig"], match_height=True)
    set_look(entry, **kind.get("look") or {})
