"""Actions, needs, goals, reactions and scripts, for Python."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.world.smart import Slot, plain
from ...base.arguments import assign, check_options, check_ranges, finite
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import unit_scale
from ...base.versions import claim
from ..agents.finding import require_agent
from ..senses.authoring import stored_profile
from ..senses.tagging import tag
from ..smart_objects.action_settings import ActionSettings, ConditionSettings, StateSettings
from ..smart_objects.offers import text_sets
from ..smart_objects.settings import behaviour_settings
from ..smart_objects.storing import new_action, place_slot, store_state
from .conduct_settings import ConductSettings, NeedSettings, ReactionSettings
from .object_settings import NEED_TARGET, StepSettings

Object = bpy.types.Object
Clause = str | tuple[str, str, float | str]

_TESTS = {">=": "AT_LEAST", "<=": "AT_MOST", "==": "IS"}
_CHANGES = {"=": "SET", "+=": "ADD", "-=": "ADD"}
# What suits each response better than the stored defaults do.
RESPONSE_DEFAULTS: dict[str, dict[str, float]] = {
    "FLEE": {"speed": 2.8, "distance": 6.0, "seconds": 2.0},
    "CHASE": {"speed": 3.0, "seconds": 20.0},
    "APPROACH": {"keep": 1.0},
    "FOLLOW": {"keep": 1.5, "seconds": 20.0},
}
# For the needs that presets satisfy.
FEELINGS = {"hunger": "hungry", "thirst": "thirsty", "tiredness": "tired", "curiosity": "curious"}


def _clause(clause: Clause, signs: dict[str, str], field: str) -> dict[str, Any]:
    """("object.portions", ">=", 1) as stored settings. A name alone stands for 1."""
    parts = (clause, next(iter(signs)), 1) if isinstance(clause, str) else clause
    if not isinstance(parts, Sequence) or len(parts) != 3 or parts[1] not in signs:
        raise AuthoringError(
            f"Expected a name, or (name, {' or '.join(map(repr, signs))}, value), not {clause!r}."
        )
    name, sign, value = parts
    whose, dot, rest = str(name).partition(".")
    if not dot or whose not in ("agent", "object", "carried"):
        whose, rest = "agent", str(name)
    settings: dict[str, Any] = {"name": rest, "whose": whose.upper(), field: signs[sign]}
    if plain(rest) in text_sets(bpy.context.scene):
        return settings | {"text": "" if isinstance(clause, str) else str(value)}
    check_options(ConditionSettings, "Property", rest, {"value": value})
    return settings | {"value": -float(value) if sign == "-=" else value}


def _condition(clause: Clause) -> dict[str, Any]:
    return _clause(clause, _TESTS, "test")


def _listed(clauses: Any) -> list[Any]:
    return [clauses] if isinstance(clauses, str) else list(clauses or ())


def _ranges(group: Any, what: str, options: dict[str, Any], *names: str) -> dict[str, Any]:
    """Takes these out of the options, each a number or a pair."""
    ranges = {}
    for name in set(names) & options.keys():
        given = options.pop(name)
        ranges[name] = tuple(given) if isinstance(given, tuple | list) else (given, given)
        if len(ranges[name]) != 2:
            raise AuthoringError(f"{what}: {name} must be a number or a pair, not {given!r}.")
        for end in ranges[name]:
            check_ranges(group, what, **{name: end})
    return ranges


def set_action(
    obj: Object,
    name: str,
    *,
    slots: Iterable[Sequence[float]] | None = None,
    conditions: Iterable[Clause] | None = None,
    effects: Iterable[Clause] | None = None,
    clip: bpy.types.Action | None = None,
    **options: Any,
) -> None:
    """Change an object's action, first adding it if it has none of this name.

    A slot is (x, y, z, heading) in the world. A condition is such as ("object.portions", ">=", 1),
    and an effect such as ("hunger", "-=", 50). Options: `kind`, `duration`, `motion`,
    `again_after`, `pull_out` and `script`.
    """
    check_options(ActionSettings, "Action", name, options)
    tests = [_condition(each) for each in _listed(conditions)]
    changes = [_clause(each, _CHANGES, "change") for each in _listed(effects)]
    listed = [] if slots is None else list(slots)
    places = finite(listed, (-1, 4), "Slots, as (x, y, z, heading),") if listed else []
    if clip is not None and not isinstance(clip, bpy.types.Action):
        raise AuthoringError(f"Action '{name}': the clip must be a Blender action, not {clip!r}.")
    tag(obj)
    actions = behaviour_settings(obj).actions
    stored = actions.get(name) or new_action(obj, name, options.get("kind", "USE"))
    assign(stored, {"clip": clip, "motion": "CLIP", **options} if clip else options)
    for given, rows, field in ((conditions, tests, "conditions"), (effects, changes, "effects")):
        if given is not None:
            getattr(stored, field).clear()
        for row in rows:
            assign(getattr(stored, field).add(), row)
    if slots is not None:
        stored.slots.clear()
    for place in places:
        slot = Slot(place[:3] * unit_scale(bpy.context.scene), place[3])
        place_slot(obj, stored.slots.add(), slot)


def remove_action(obj: Object, name: str) -> None:
    actions = behaviour_settings(obj).actions if isinstance(obj, Object) else {}
    if name not in actions.keys():  # noqa: SIM118, as Blender's `in` raises on what is not text
        raise AuthoringError(f"{getattr(obj, 'name', obj)!r} has no action {name!r}.")
    claim(bpy.context.scene)
    behaviour_settings(obj).actions.remove(behaviour_settings(obj).actions.find(name))


def set_state(obj: Object, /, **states: float) -> None:
    """What an object, an agent or a crowd starts with: `set_state(oven, hot=1)`."""
    for name, value in states.items():
        check_options(StateSettings, "State", name, {"value": value})
    tag(obj)
    for name, value in states.items():
        store_state(obj, plain(name), value)


def _conduct(profile: str) -> Any:
    return stored_profile(bpy.context.scene, profile).conduct


def set_conduct(profile: str, **options: Any) -> None:
    """Options: `idle` ("ROUTE", "WANDER" or "LEAVE"), `pace` (a range), `top_speed`, `patience`,
    `roam`, `collisions` and `knows_set`.
    """
    ranges = _ranges(ConductSettings, f"Profile '{profile}'", options, "pace")
    check_options(ConductSettings, "Profile", profile, options)
    assign(_conduct(profile), options | ranges)


def add_need(profile: str, name: str, **options: Any) -> None:
    """Options: `start` and `rise` (ranges), `pressing`, `content`, `feeling` and `explores`."""
    ranges = _ranges(NeedSettings, f"Need '{name}'", options, "start", "rise")
    check_options(NeedSettings, "Need", name, options)
    needs = _conduct(profile).needs
    usual = {} if name in needs else {"name": name, "feeling": FEELINGS.get(plain(name), "")}
    assign(needs.get(name) or needs.add(), usual | options | ranges)


def add_goal(profile: str, goal: Clause) -> None:
    """A condition on the agent, such as ("exhibits seen", ">=", 3). Goals are met in order."""
    settings = _condition(goal)
    assign(_conduct(profile).goals.add(), settings)


def add_reaction(
    profile: str, response: str, on: Clause | None = None, event: str | None = None, **options: Any
) -> None:
    """On perceiving a condition, such as "danger" or ("loudness", ">=", 70), or else an event.

    An earlier reaction interrupts a later one. Options: `distance`, `chance`, `seconds`, `keep`,
    `speed`, `again_after`, `text` (what it tells) and `behaviour`.
    """
    if (on is None) == (event is None):
        raise AuthoringError("A reaction is either `on` a property or to an `event`. Give one.")
    options = {"response": response, **RESPONSE_DEFAULTS.get(response, {}), **options}
    options |= {"on": "EVENT", "event": event} if event else {}
    check_options(ReactionSettings, "Reaction", str(response), options)
    trigger = {} if on is None else _condition(on)
    stored = _conduct(profile).reactions.add()
    assign(stored, options)
    assign(stored.trigger, trigger)


def script_of(agent: Any) -> Any:
    require_agent(agent)
    claim(bpy.context.scene)
    return behaviour_settings(agent)


def add_step(
    agent: Object,
    verb: str,
    target: Object | str | None = None,
    *,
    frame: int | None = None,
    sound: bpy.types.Sound | None = None,
    **options: Any,
) -> None:
    """Add to an agent's script. `frame` pins the step.

    Options: `seconds`, `speed`, `action` (for "USE"), `text` (for "SAY") and `behaviour`.
    """
    script, scene = script_of(agent), bpy.context.scene
    options |= {"verb": verb} | ({} if frame is None else {"pinned": True, "frame": frame})
    check_options(StepSettings, "Step", str(verb), options)
    if isinstance(target, str):
        titled = (
            o for o in markers(scene, "KEY_LOCATION", "AGENT") if settings_of(o).title == target
        )
        found = next(titled, scene.objects.get(target))
    else:
        found = target
    if (target is not None or verb in NEED_TARGET) and not isinstance(found, Object):
        raise AuthoringError(f"A {verb} step needs an object of the scene, not {target!r}.")
    if sound is not None and not isinstance(sound, bpy.types.Sound):
        raise AuthoringError(f"A step's sound must be a Blender sound, not {sound!r}.")
    assign(script.steps.add(), options | {"target": found, "sound": sound})


def clear_script(agent: Object) -> None:
    script_of(agent).steps.clear()


def repeat_script(agent: Object, repeats: bool = True) -> None:
    script_of(agent).repeats = bool(repeats)
