"""Stored settings for verbs and their parameters, generated from the registry."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf, isnan
from typing import Any, NamedTuple

import bpy
from bpy.props import PointerProperty, StringProperty

from ....core.actions.action import Setting
from ....core.actions.parameters import PRIORITY, Parameter
from ....core.actions.registry import listed_verbs
from ....core.actions.tasks.extensions import BEHAVIOURS
from ....core.actions.verb import Pin, Target, Verb
from ....core.problems import AuthoringError
from .declaring import Item, choice, number, seconds_property, shown_in_scene_units, switch

_SCENE_UNITS = {"m": "LENGTH", "m/s": "VELOCITY"}
_SUBTYPES = {"s": "TIME_ABSOLUTE", "rad": "ANGLE"}
_DATABLOCKS = {"sound": bpy.types.Sound, "clip": bpy.types.Action}
_LARGEST = 1e6
CROWD_SPREAD = 1.0  # seconds over which a crowd begins a gesture, unless the author says


def verb_items(verbs: Iterable[Verb], released: Sequence[str] = ()) -> list[Item]:
    """`released` has the names that files of format 1 store in this list, by their numbers."""
    numbers = {name: number for number, name in enumerate(released)}
    return [(v.name, v.label, v.tooltip, numbers.get(v.name, v.number)) for v in verbs]


def settable(verb: Verb) -> list[Parameter[Any]]:
    """Priorities count only among timed gestures, which have a list of their own."""
    return [each for each in verb.parameters if not each.internal and each is not PRIORITY]


def takes_target(verb: Verb) -> bool:
    """Whether it takes an object of the scene, other than as its partner."""
    partner = Target.AGENT if len(verb.roles) > 1 else Target.NONE
    return bool(verb.target & ~(Target.DIRECTION | partner))


def lasts(verb: Verb) -> bool:
    """Whether its seconds are the author's to choose. A line takes as long as it takes to say."""
    if callable(verb.seconds):
        return False
    stays = verb.pin == Pin.START and verb.moves and verb.needs_target
    stays |= bool(verb.gesture and verb.gesture.low)
    return bool(verb.usage or stays or verb.pin == Pin.END or (verb.seconds and verb.release < inf))


def usual_spread(verb: Verb) -> float:
    return 0.0 if verb.moves else CROWD_SPREAD


def target_property(description: str = "Where to go, or what to do it to") -> Any:
    return PointerProperty(name="Target", description=description, type=bpy.types.Object)


def duration_property() -> Any:
    description = "How long. At 0 it takes its usual time, which for some verbs is for good"
    return number("Seconds", description, 0.0, 0.0, 86400.0, unit="TIME_ABSOLUTE")


def share_property() -> Any:
    return number("Share", "The share of the crowd who join in", 1.0, 0.0, 1.0, subtype="FACTOR")


def spread_property(default: float = 0.0) -> Any:
    return seconds_property("Spread", "The time over which the crowd's members begin", default)


def _is_numbered(parameter: Parameter[Any]) -> bool:
    return bool(parameter.choices) and isinstance(parameter.default, int)


def plain_setting(parameter: Parameter[Any], value: Any) -> Setting:
    """As an action holds it, from a stored or a checked value."""
    if parameter.source in _DATABLOCKS:
        return value.name
    return parameter.choices.index(value) if _is_numbered(parameter) else value


def _is_optional(parameter: Parameter[Any]) -> bool:
    return isinstance(parameter.default, float) and isnan(parameter.default)


def _search_behaviours(_self: Any, _context: Any, _text: str) -> list[str]:
    return sorted(BEHAVIOURS)


def parameter_property(parameter: Parameter[Any]) -> Any:
    label, tooltip, default = parameter.label, parameter.tooltip, parameter.default
    if parameter.source in _DATABLOCKS:
        return PointerProperty(name=label, description=tooltip, type=_DATABLOCKS[parameter.source])
    if parameter.choices:
        names = enumerate(parameter.choices)
        items = ((name, name.replace("_", " ").title(), tooltip, n) for n, name in names)
        first = default if isinstance(default, str) else parameter.choices[default]
        return choice(label, tooltip, first, *items)
    if isinstance(default, str):
        more: Any = {"search": _search_behaviours} if parameter.source == "behaviour" else {}
        return StringProperty(name=label, description=tooltip, default=default, **more)
    if isinstance(default, bool):
        return switch(label, tooltip, default)
    low, high = map(type(default), (max(parameter.low, -_LARGEST), min(parameter.high, _LARGEST)))
    subtype = "FACTOR" if (low, high) == (0, 1) else _SUBTYPES.get(parameter.unit, "NONE")
    default = 0.0 if _is_optional(parameter) else default
    return number(label, tooltip, default, low, high, subtype=subtype)


def _name(verb: Verb, parameter: Parameter[Any]) -> str:
    return f"{verb.name.lower()}_{parameter.name}"


def _declare(cls: type) -> type:
    """Each verb has its own properties, as its defaults, ranges and tooltips are its own."""
    cls.__annotations__, units = {}, dict[str, str]()
    for verb in listed_verbs():
        for parameter in settable(verb):
            cls.__annotations__[name := _name(verb, parameter)] = parameter_property(parameter)
            if _is_optional(parameter):
                cls.__annotations__[f"{name}_on"] = switch(parameter.label, parameter.tooltip)
            if parameter.unit in _SCENE_UNITS:
                units[name] = _SCENE_UNITS[parameter.unit]
    return shown_in_scene_units(**units)(cls)


@_declare
class ParameterSettings(bpy.types.PropertyGroup):
    """A row that names a verb points at one of these as `parameters`."""


def own_fields(*same: str, **others: str) -> Mapping[str, str]:
    """For a row's `OWN_FIELDS`: the parameters that properties of the row itself hold instead.

    Each goes by its source, or else its name. With "" for a property, the row has no use for it.
    """
    return {name: name for name in same} | others


class StoredParameter(NamedTuple):
    """Where a row stores a parameter."""

    parameter: Parameter[Any]
    owner: Any
    name: str

    @property
    def shown(self) -> str:
        """The property that a panel draws."""
        return f"{self.name}_shown" if self.parameter.unit in _SCENE_UNITS else self.name

    @property
    def toggle(self) -> str:
        """The switch without which it has no value, if it has one."""
        return f"{self.name}_on" if _is_optional(self.parameter) else ""

    @property
    def is_set(self) -> bool:
        """Whether it differs from the verb's default."""
        return self.read() not in (None, self.parameter.default)

    def read(self) -> Setting | None:
        if self.toggle and not getattr(self.owner, self.toggle):
            return None
        value = getattr(self.owner, self.name)
        return None if value is None else plain_setting(self.parameter, value)

    def write(self, value: Any) -> None:
        """It is as `checked_parameters` gives it."""
        setattr(self.owner, self.name, value)
        if self.toggle:
            setattr(self.owner, self.toggle, True)


def fields_of(row: Any, verb: Verb) -> list[StoredParameter]:
    own, fields = getattr(row, "OWN_FIELDS", {}), list[StoredParameter]()
    for parameter in settable(verb):
        name = own.get(parameter.source or parameter.name)
        if name is None:
            fields.append(StoredParameter(parameter, row.parameters, _name(verb, parameter)))
        elif name:
            fields.append(StoredParameter(parameter, row, name))
    return fields


def read_parameters(row: Any, verb: Verb) -> dict[str, Setting]:
    """Those that differ from the verb's defaults."""
    values = {field.parameter.name: field.read() for field in fields_of(row, verb) if field.is_set}
    return {name: value for name, value in values.items() if value is not None}


def checked_parameters(verb: Verb, given: Mapping[str, Any] | None) -> dict[str, Any]:
    """From Python, where a choice goes by its name, and a sound or a clip is the datablock."""
    if not isinstance(given, Mapping | None):
        raise AuthoringError(f"The parameters of {verb.label} must be a dict, not {given!r}.")
    declared, checked = {each.name: each for each in settable(verb)}, dict[str, Any]()
    for name, value in (given or {}).items():
        if (parameter := declared.get(name)) is None:
            takes = ", ".join(declared) or "no parameters"
            raise AuthoringError(f"{verb.label} has no {name!r}. It takes {takes}.")
        if kind := _DATABLOCKS.get(parameter.source):
            wanted = None if isinstance(value, kind) else f"a Blender {kind.__name__.lower()}"
        elif parameter.choices:
            wanted = None if value in parameter.choices else " or ".join(parameter.choices)
        else:
            wanted = parameter.fault(value)
        if wanted:
            raise AuthoringError(f"The {name} of {verb.label} must be {wanted}, not {value!r}.")
        checked[name] = value
    return checked


def listed_parameters(row: Any, verb: Verb) -> dict[str, Any]:
    """As `checked_parameters` takes them, but for those that the row has fields of its own for."""
    fields = (field for field in fields_of(row, verb) if field.owner != row and field.is_set)
    return {field.parameter.name: getattr(field.owner, field.name) for field in fields}


def write_parameters(row: Any, verb: Verb, checked: Mapping[str, Any]) -> None:
    """Those that are left out go back to their defaults."""
    for field in fields_of(row, verb):
        if field.parameter.name in checked:
            field.write(checked[field.parameter.name])
        elif field.owner != row:
            for name in filter(None, (field.name, field.toggle)):
                field.owner.property_unset(name)
