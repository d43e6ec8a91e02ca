"""Reading profiles' conduct and agents' scripts."""

from dataclasses import replace
from typing import Any

import bpy

from ....core.actions.action import Setting
from ....core.actions.parameters import TEXT
from ....core.actions.registry import verb_named
from ....core.actions.tasks.meeting import refusing
from ....core.actions.verb import Target, Verb
from ....core.problems import AuthoringError, skipping
from ....core.world.conduct import After, Disposition, Need, Reaction, Script, Step
from ....core.world.smart import Condition, Whose, plain
from ...base.properties import settings_of
from ...base.properties.senses import sense_settings
from ...base.properties.verbs import fields_of, read_parameters, takes_target
from ...base.units import timeline
from ..agents.roster import agent_objects
from ..smart_objects.offers import read_condition, read_states, text_sets
from ..smart_objects.settings import behaviour_settings
from ..smart_objects.targets import Targets
from ..speech.lines import line_of
from .conduct_settings import EVENTS
from .deed_settings import read_deed
from .object_settings import needs_target


def read_disposition(
    scene: bpy.types.Scene, name: str, speaker: Any, targets: Targets
) -> Disposition:
    """`speaker` is an agent of this profile, whose voice times what they call out."""
    if not (profile := sense_settings(scene).profiles.get(name)):
        return Disposition(name)
    stored, texts = profile.conduct, text_sets(scene)
    needs = (
        Need(plain(n.name), n.start[:], n.rise[:], n.pressing, n.content, n.feeling, n.explores)
        for n in stored.needs
        if n.name.strip()
    )
    goals = (read_condition(each, texts, Whose.AGENT) for each in stored.goals if each.name.strip())
    reactions = (
        _read_reaction(each, texts, speaker, targets, f"Reaction {number} of profile '{name}'")
        for number, each in enumerate(stored.reactions, 1)
    )
    same = ("top_speed", "patience", "roam", "collisions", "knows_set")
    return Disposition(
        name,
        tuple(needs),
        tuple(goals),
        tuple(each for each in reactions if each.trigger.name),
        "" if stored.idle == "ROUTE" else stored.idle,
        stored.pace[:],
        **{field: getattr(stored, field) for field in same},
    )


def _read_reaction(
    stored: Any, texts: set[str], speaker: Any, targets: Targets, what: str
) -> Reaction:
    trigger, verb = read_condition(stored.trigger, texts, Whose.OBJECT), verb_named(stored.response)
    if stored.on == "EVENT":
        trigger = Condition(EVENTS[stored.event][2], whose=Whose.OBJECT)
    elif stored.on == "SOMEONE":
        trigger = read_deed(stored)
    same = ("distance", "chance", "seconds", "keep", "speed", "again_after")
    numbers = {field: getattr(stored, field) for field in same}
    parameters = read_parameters(stored, verb)
    aim = targets.aim(verb, stored.target, what, str(parameters.get("name", "")))
    if verb.needs_target and not aim and not verb.target & Target.SUBJECT:
        raise AuthoringError(f"{what} has no target. Choose one under Agents > Mind > Reactions.")
    if TEXT in verb.parameters:
        sound = str(parameters.get("sound", ""))
        seconds = line_of(speaker, stored.text, sound).seconds if stored.text.strip() else 0.0
        # Long enough for a slower voice, and for everyone near to have had a thought meanwhile.
        numbers["seconds"] = max(1.2 * seconds, 1.0)
    text = stored.text if TEXT in verb.parameters else stored.behaviour * (verb.name == "BEHAVIOUR")
    return Reaction(
        verb.name, trigger, text=text, parameters=_others(stored, verb), aim=aim, **numbers
    )


def _others(stored: Any, verb: Verb) -> dict[str, Setting]:
    """The parameters for which neither a row nor its record in the core has a field."""
    own = {field.parameter.name for field in fields_of(stored, verb) if field.owner == stored}
    return {name: each for name, each in read_parameters(stored, verb).items() if name not in own}


def agent_states(targets: Targets) -> dict[tuple[int, str], float]:
    return {
        (targets.first_agent + row, name): value
        for obj, rows in targets.rows.items()
        for name, value in (read_states(obj) | _refusals(obj)).items()
        for row in rows
    }


def _refusals(agent: Any) -> dict[str, float]:
    return {refusing(verb): 1.0 for verb in sorted(behaviour_settings(agent).refuses)}


def has_scripts(scene: bpy.types.Scene) -> bool:
    stored = map(behaviour_settings, agent_objects(scene))
    return any(each.steps or each.refuses for each in stored)


def read_scripts(scene: bpy.types.Scene, targets: Targets) -> dict[int, Script]:
    scripts = {}
    for obj, rows in targets.rows.items():
        stored, steps = behaviour_settings(obj), []
        for number in range(len(stored.steps)):
            with skipping(obj):
                steps.append(_read_step(scene, targets, obj, number))
        if steps:
            scripts |= dict.fromkeys(rows, Script(tuple(steps), stored.repeats))
    return scripts


def _read_step(scene: bpy.types.Scene, targets: Targets, agent: Any, number: int) -> Step:
    stored = behaviour_settings(agent).steps[number]
    verb, what = verb_named(stored.verb), f"Step {number + 1} of agent '{settings_of(agent).title}'"
    step = Step(
        verb.name,
        seconds=stored.seconds,
        speed=stored.speed,
        pin=timeline(scene).time(stored.frame) if stored.pinned else None,
        parameters=_others(stored, verb),
        after=_read_after(targets, agent, number, what),
        meanwhile=stored.meanwhile and not verb.moves,
        busy=stored.busy,
    )
    if settings_of(agent).kind == "CROWD":
        step = replace(step, share=stored.share, spread=stored.spread)
    if TEXT in verb.parameters:
        line = line_of(agent, stored.text, stored.sound)
        step = replace(step, text=line.text, seconds=line.seconds, sound=line.sound)
    elif "name" not in step.parameters:
        step = replace(step, text=str(read_parameters(stored, verb).get("name", "")))
    if len(verb.roles) > 1:
        partner = targets.agent(stored.partner, what, verb.roles[1])
        subject = targets.first_agent + partner if Target.AGENT in verb.target else -1
        title = settings_of(stored.partner).title
        step = replace(step, title=title, subject=subject, partner=partner)
    if takes_target(verb) and (aim := targets.aim(verb, stored.target, what, step.text)):
        return replace(step, **vars(aim))
    if needs_target(verb):
        raise AuthoringError(f"{what} has no target. Choose one under Agents > Acting > Script.")
    return step


def awaited_step(stored: Any) -> int:
    """From 0. It may be past the end of the other's script."""
    return (stored.after_step or len(behaviour_settings(stored.after).steps)) - 1


def _read_after(targets: Targets, agent: Any, number: int, what: str) -> After | None:
    if not (other := (stored := behaviour_settings(agent).steps[number]).after):
        return None
    title, awaited = settings_of(other).title, awaited_step(stored)
    if other not in targets.rows or not 0 <= awaited < len(behaviour_settings(other).steps):
        raise AuthoringError(
            f"{what} starts after a step that '{title}' does not have. Choose another."
        )
    if _waits_for(other, awaited, agent, number, set()):
        raise AuthoringError(
            f"{what} and '{title}' wait for each other. Clear Start After in one of the steps."
        )
    return After(tuple(targets.rows[other]), awaited)


def _waits_for(obj: Any, number: int, goal: Any, goal_number: int, seen: set[Any]) -> bool:
    """Whether a step cannot end until the goal's step has."""
    if obj == goal and number >= goal_number:
        return True
    if (obj, number) in seen:
        return False
    seen.add((obj, number))
    waiting = (each for each in behaviour_settings(obj).steps[: number + 1] if each.after)
    return any(_waits_for(e.after, awaited_step(e), goal, goal_number, seen) for e in waiting)
