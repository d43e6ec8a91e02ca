"""The calls that give profiles needs, goals and reactions, and agents scripts."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack

import bpy

from ....core.actions.registry import verb_named, verbs
from ....core.problems import AuthoringError
from ....core.world.smart import plain
from ...base.arguments import assign, check_name, check_options
from ...base.keywords import Span, stores
from ...base.listing import (
    Field,
    Row,
    RowListing,
    optional,
    store_settings,
)
from ...base.properties import settings_of
from ...base.properties.verbs import listed_parameters, takes_target, usual_spread
from ...base.versions import claim
from ..agents.finding import require_agent
from ..senses.authoring import stored_profile
from ..smart_objects.settings import behaviour_settings
from ..smart_objects.verb_rows import store_with_parameters, target_named
from .clauses import Clause, clause_of, stored_clause
from .conduct_settings import ConductSettings, NeedSettings, ReactionSettings, response_defaults
from .object_settings import REFUSABLE, ObjectBehaviour, StepSettings, needs_target

Object = bpy.types.Object

# For the needs that presets satisfy.
FEELINGS = {"hunger": "hungry", "thirst": "thirsty", "tiredness": "tired", "curiosity": "curious"}


class ConductKeywords(TypedDict, total=False):
    idle: str
    pace: Span
    top_speed: float
    patience: float
    roam: float
    collisions: int
    knows_set: bool


class NeedKeywords(TypedDict, total=False):
    feeling: str
    start: Span
    rise: Span
    pressing: float
    content: float
    explores: bool


class ReactionKeywords(TypedDict, total=False):
    at_me: bool
    matching: str
    to_target: bool
    distance: float
    chance: float
    seconds: float
    keep: float
    speed: float
    again_after: float
    text: str
    behaviour: str
    target: Object | str | None
    parameters: Mapping[str, Any]


class StepKeywords(TypedDict, total=False):
    seconds: float
    speed: float
    action: str
    text: str
    behaviour: str
    parameters: Mapping[str, Any]
    partner: Object | str | None
    after: Object | str | None
    after_step: int
    meanwhile: bool
    busy: bool
    share: float
    spread: float


def _conduct(profile: str) -> Any:
    return stored_profile(bpy.context.scene, profile).conduct


@stores(ConductSettings)
def set_conduct(profile: str, **options: Unpack[ConductKeywords]) -> None:
    """Change how a profile's agents behave when nothing presses."""
    checked = check_options(ConductSettings, "Profile", profile, options)
    assign(_conduct(profile), checked)


@stores(NeedSettings)
def add_need(profile: str, name: str, **options: Unpack[NeedKeywords]) -> Row:
    """Give a profile a need, or change the one of this name."""
    check_name(name)
    conduct = _conduct(profile)
    if name in conduct.needs:
        needs.store(conduct.needs[name], options)
        return needs.row(conduct.needs[name])
    usual = {"name": name, "feeling": FEELINGS.get(plain(name), "")}
    return needs.append(conduct, "needs", {**usual, **options})


def add_goal(profile: str, goal: Clause) -> Row:
    """Give a profile a `goal`, such as ("exhibits seen", ">=", 3). Goals are met in order."""
    return goals.append(_conduct(profile), "goals", {"goal": goal})


@stores(ReactionSettings)
def add_reaction(
    profile: str,
    response: str,
    on: Clause | None = None,
    event: str | None = None,
    someone: str | None = None,
    **options: Unpack[ReactionKeywords],
) -> Row:
    """Give a profile a reaction. An earlier one interrupts a later one.

    It is either `on` a condition that an agent perceives, such as "danger" or
    ("loudness", ">=", 70), or to an `event`, or to what `someone` is seen or heard to do: a verb
    that shows, such as "WAVE" or "SAY", or "HOLD". The `response` is any verb, with `parameters`.
    """
    if sum(each is not None for each in (on, event, someone)) != 1:
        raise AuthoringError(
            "A reaction is either `on` a property, to an `event` or to `someone`. Give one."
        )
    usual = response_defaults(str(response).upper())
    values = {"response": response, "on": on, "event": event, **usual, **options}
    values["someone"] = someone
    return reactions.append(_conduct(profile), "reactions", values)


def script_of(agent: Any) -> Any:
    require_agent(agent)
    claim(bpy.context.scene)
    return behaviour_settings(agent)


@stores(StepSettings)
def add_step(
    agent: Object,
    verb: str,
    target: Object | str | None = None,
    *,
    frame: int | None = None,
    sound: bpy.types.Sound | None = None,
    **options: Unpack[StepKeywords],
) -> Row:
    """Add a step to the end of an agent's or a crowd's script. A `frame` pins it.

    `parameters` are the verb's, such as `{"hand": "LEFT"}`. A crowd spreads a gesture over a
    second, unless `spread` says otherwise.
    """
    script, known = script_of(agent), verbs().get(str(verb).upper())
    if known and settings_of(agent).kind == "CROWD":
        options.setdefault("spread", usual_spread(known))
    values = {"verb": verb, "target": target, "frame": frame, "sound": sound, **options}
    return steps.append(script, "steps", values)


def clear_script(agent: Object) -> None:
    """Remove all of an agent's steps."""
    script_of(agent).steps.clear()


@stores(ObjectBehaviour)
def repeat_script(agent: Object, repeats: bool = True) -> None:
    """Have an agent start its script again after the last step."""
    script_of(agent).repeats = bool(repeats)


@stores(ObjectBehaviour)
def set_refusals(agent: Object, refuses: Iterable[str] = ()) -> None:
    """Have an agent or a crowd say no to just these verbs for two, such as `["HUG"]`."""
    chosen = {str(each).upper() for each in ([refuses] if isinstance(refuses, str) else refuses)}
    if unknown := sorted(chosen - set(REFUSABLE)):
        raise AuthoringError(
            f"{unknown[0]!r} cannot be refused. Choose from {', '.join(REFUSABLE)}."
        )
    script_of(agent).refuses = chosen


def _store_on(reaction: Any, on: Clause | None) -> None:
    if on is not None:
        assign(reaction.trigger, stored_clause(on))
        reaction.on = "PROPERTY"


def _store_event(reaction: Any, event: str | None) -> None:
    if event is not None:
        store_settings(reaction, {"on": "EVENT", "event": event}, "Reaction of")


def _store_someone(reaction: Any, verb: str | None) -> None:
    if verb is not None:
        store_settings(reaction, {"on": "SOMEONE", "someone": verb}, "Reaction of")


def _check_step(step: dict[str, Any]) -> None:
    verb, target = verbs().get(str(step["verb"]).upper()), step["target"]
    is_missing = verb and needs_target(verb) and target is None
    if is_missing or not isinstance(target_named(target), Object | None):
        raise AuthoringError(f"A {step['verb']} step needs an object of the scene, not {target!r}.")
    if (
        verb
        and len(verb.roles) > 1
        and not (step["partner"] or (target and not takes_target(verb)))
    ):
        raise AuthoringError(f"{verb.label} needs a partner, as its {verb.roles[1]}.")


def _store_step(step: Any, **values: Any) -> None:
    verb = verbs().get(str(values.get("verb", step.verb)).upper())
    is_joint = verb is not None and len(verb.roles) > 1
    if verb and not is_joint and values.get("partner") not in (None, step.partner):
        raise AuthoringError(f"{verb.label} is done alone, so it takes no partner.")
    if verb and is_joint and not takes_target(verb) and values.get("target"):
        values |= {"partner": values.get("partner") or values["target"], "target": None}
    store_with_parameters(step, values, "Step of", verb)


def _store_reaction(reaction: Any, **values: Any) -> None:
    verb = verbs().get(str(values.get("response", reaction.response)).upper())
    store_with_parameters(reaction, values, "Reaction of", verb)


def _needs(profile: str) -> Any:
    """A profile's needs."""
    return _conduct(profile).needs


def _goals(profile: str) -> Any:
    """A profile's goals, in order."""
    return _conduct(profile).goals


def _reactions(profile: str) -> Any:
    """A profile's reactions, the most urgent first."""
    return _conduct(profile).reactions


def _steps(agent: Object) -> Any:
    """The steps of an agent's script, in order."""
    return behaviour_settings(require_agent(agent)).steps


needs = RowListing(find=_needs, noun="need", add=add_need, but=("profile",), active="active_need")
goals = RowListing(
    find=_goals,
    noun="goal",
    add=add_goal,
    but=("profile",),
    fields={"goal": Field(clause_of, lambda row, goal: assign(row, stored_clause(goal)))},
)
reactions = RowListing(
    find=_reactions,
    noun="reaction",
    add=add_reaction,
    but=("profile",),
    fields={
        "on": Field(lambda r: clause_of(r.trigger) if r.on == "PROPERTY" else None, _store_on),
        "parameters": Field(lambda row: listed_parameters(row, verb_named(row.response))),
        "event": Field(lambda row: row.event if row.on == "EVENT" else None, _store_event),
        "someone": Field(lambda row: row.someone if row.on == "SOMEONE" else None, _store_someone),
    },
    setter=_store_reaction,
    active="active_reaction",
)
steps = RowListing(
    find=_steps,
    noun="step",
    add=add_step,
    but=("agent",),
    fields={
        "parameters": Field(lambda row: listed_parameters(row, verb_named(row.verb))),
        "frame": optional("frame", "pinned"),
    },
    setter=_store_step,
    check=_check_step,
    active="active_step",
)
