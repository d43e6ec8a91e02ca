"""A set with a booth for each verb, the sources that issue it there, and what must come of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import ceil, sqrt
from typing import Any

import bpy
import numpy as np
import sets
from furnishings import chair, problems, snack, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.properties.verbs import write_parameters
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.actions.registry import verb_named
from ivihumans.ivihumans_addon.core.actions.verb import Pin, Target
from ivihumans.ivihumans_addon.core.geometry import bearing, turn_between
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from serving import answer, party

_WIDTH = 6.0  # metres of a booth
_READY, _END = 3.5, 10.0  # seconds: what a verb needs is in hand, and the run is over
_LASTING = 2.5  # seconds of a verb that would go on for good, or take no time
_CARRIERS = ("DROP", "PUT_DOWN", "HAND_OVER")
_PARAMETERS = {
    "SAY": {"text": "Hello"},
    "TELL": {"text": "Hello"},
    "BEHAVIOUR": {"name": "greet"},
    "EXPRESSION": {"name": "SAD"},
    "WATCH": {"distance": 0.0},
}


@dataclass
class Booth:
    """The actor faces +X, and a mate stands 2.6 m to its left."""

    name: str
    origin: np.ndarray
    actor: Any = None
    mate: Any = None
    target: Any = None
    parameters: dict = field(default_factory=dict)
    who: str = ""  # the actor's name in the take

    @property
    def verb(self):
        return verb_named(self.name)

    @property
    def seconds(self):
        return _LASTING if self.verb.pin == Pin.END else 0.0

    def at(self, x, y, z=0.0):
        return self.origin + np.array([x, y, z])

    def box(self, what, x, y, height=1.0):
        low, high = self.at(x - 0.15, y - 0.15), self.at(x + 0.15, y + 0.15, height)
        return sets.box(f"{self.name} {what}", low, high)


def _curve(booth):
    data = bpy.data.curves.new("Curve", "CURVE")
    (spline := data.splines.new("POLY")).points.add(2)
    for point, at in zip(spline.points, ((0.2, 0), (1.5, 0), (1.5, 1.5)), strict=True):
        point.co = (*booth.at(*at), 1)
    bpy.context.scene.collection.objects.link(
        obj := bpy.data.objects.new(f"{booth.name} curve", data)
    )
    return obj


def _target(booth):
    name, verb, (x, y, _) = booth.name, booth.verb, booth.at(1.3, 0)
    if name in ("PICK_UP", "EAT", "CARRY", "TELL"):
        food = snack(f"{name} food", x, y)
        api.set_action(food, "Eat", duration=1)
        return food
    if name in ("SIT", "PUT_DOWN"):
        return (chair if name == "SIT" else table)(f"{name} furniture", x + 0.3, y)
    if name == "LEAN":
        return sets.box("Wall", (x, y - 1, 0), (x + 0.1, y + 1, 2.2))
    if name == "HOLD_HANDRAIL":
        sets.box("Rail", (x - 0.3, y - 1, 0.9), (x - 0.25, y + 1, 0.95))
        return None
    if name == "OPEN":
        api.make_smart(door := sets.box("Door", (x, y - 0.4, 0), (x + 0.04, y + 0.4, 2)), "DOOR")
        return door
    if name in ("USE", "WAIT_IN_LINE"):
        api.set_action(till := booth.box("till", 2, 0), "Pay", slots=[(x, y, 0, 0)], duration=0.5)
        api.set_action(till, "Line", kind="WAIT_IN_LINE", slots=[(*booth.at(1.3, -1), 1.57)])
        return till
    if name in ("GO_TO", "LEAVE"):
        return api.add_key_location(f"{name} place", (x + 0.7, y, 0), 0.3, exit=name == "LEAVE")
    if verb.target == Target.CURVE:
        return _curve(booth)
    return booth.mate if Target.AGENT in verb.target and name != "BEHAVIOUR" else None


def _greet(person, _other=None):
    yield from person.say("Hello", 0.5)


def build(names, senses=False, crowds=False):
    sets.fresh_scene()
    api.register_behaviour("greet", _greet)
    side = ceil(sqrt(len(names)))
    api.set_walkable(sets.floor(_WIDTH * side + 4, _WIDTH * side + 4))
    booths = []
    for number, name in enumerate(names):
        x, y = (np.array(divmod(number, side)) - (side - 1) / 2) * _WIDTH
        booths.append(booth := Booth(name, np.array([x - 1, y - 1.5, 0])))
        booth.mate = api.add_agent(f"{name} mate", booth.at(0, 2.6), senses=False)
        booth.target, booth.parameters = _target(booth), dict(_PARAMETERS.get(name, {}))
        start = booth.at(0, 0, 0.45 * (name == "STAND_UP"))
        if name == "STAND_UP":
            chair("Seat", *start[:2], turn=90)
        if name == "CLIP":
            booth.parameters = {"name": bpy.data.actions.new("Dance")}
        if crowds:
            booth.actor = api.add_crowd(name, [start], heading=0.0, senses=senses)
        else:
            booth.actor = api.add_agent(name, start, senses=senses)
        booth.who = f"{name}.0001" if crowds else name
        if name in _CARRIERS:
            api.add_step(
                booth.actor, "USE", snack(f"{name} cup", *booth.at(-0.7, 0.2)[:2]), action="Pick up"
            )
        if name == "WAIT_IN_LINE":  # so that there is something to wait for
            api.change(booth.mate, location=booth.at(1.3, 0.3))
            api.add_step(booth.mate, "USE", booth.target, seconds=1000)
        # Anyone who does not wait on purpose walks off.
        if name == "WAIT":
            places = [api.add_key_location(f"Away {x}", booth.at(x, 0)) for x in (3, -0.5)]
            api.change(booth.actor, route=places, loop=True)
        api.add_step(booth.actor, "WAIT", frame=round(_READY * 24) + 1)
    return booths


def _keywords(booth):
    return {"seconds": booth.seconds, "parameters": booth.parameters}


def from_script(names):
    booths = build(names)
    for booth in booths:
        api.add_step(booth.actor, booth.name, booth.target, **_keywords(booth))
    return booths, api.simulate(_END), "script"


def _own_profile(booth):
    api.add_profile(booth.name, senses=["HEARING"])
    api.set_profile(booth.actor, booth.name)
    api.set_conduct(booth.name, knows_set=True)


def from_need(names):
    """Each has an itch, which only doing its verb relieves."""
    booths = build(names, senses=True)
    for booth in booths:
        _own_profile(booth)
        api.add_need(booth.name, itch := f"itch {booth.name}", start=90, rise=0)
        effects = [(itch, "=", 0)]
        if booth.verb.usage and booth.name != "LOOK_AT":
            offer = next(each for each in api.actions(booth.target) if each.kind == booth.name)
            api.change(offer, effects=[*offer.effects, *effects])
        elif booth.name == "LOOK_AT":
            api.set_action(booth.box("statue", 0, 2), "View", kind="LOOK_AT", effects=effects)
        else:
            post, slots = booth.box("post", 0, -0.8), [(*booth.origin, 0)]
            slots = [] if booth.name == "STAND_UP" else slots
            api.set_action(
                post,
                "Do",
                kind=booth.name,
                effects=effects,
                duration=_LASTING,
                slots=slots,
                target=booth.target,
                parameters=booth.parameters,
            )
    return booths, api.simulate(_END), "need"


def from_reaction(names):
    """To a call from the mate."""
    booths = build(names, senses=True)
    for booth in booths:
        _own_profile(booth)
        crier = api.add_agent(f"{booth.name} crier", booth.at(-1, -0.8), senses=False)
        caller = booth.mate if booth.target == booth.mate else crier
        api.add_step(caller, "SAY", text="Now", frame=round(_READY * 24))
        own = None if booth.target == caller else booth.target
        keywords = {**_keywords(booth), "distance": 3.0 if caller == booth.mate else 2.4}
        keywords |= {} if booth.seconds else {"seconds": 0.0}
        api.add_reaction(booth.name, booth.name, event="SPEAKING", target=own, **keywords)
    return booths, api.simulate(_END), "reaction"


def from_order(names):
    booths = build(names)
    with api.start_run(_END) as run:
        run.advance(_READY)
        for booth in booths:
            run.guide(
                booth.actor,
                booth.name,
                booth.target,
                seconds=booth.seconds or None,
                parameters=booth.parameters,
            )
    return booths, run.take, "author"


def from_panel(names):
    """Simulate > Orders."""
    booths = build(names)
    with api.start_run(_END) as run:
        run.advance(_READY)
        for booth in booths:
            order = bpy.context.scene.ivihumans_behaviour.order
            order.verb, order.seconds = booth.name, booth.seconds
            order.target = order.partner = None
            setattr(order, "partner" if len(booth.verb.roles) > 1 else "target", booth.target)
            write_parameters(order, booth.verb, booth.parameters)
            bpy.context.view_layer.objects.active = booth.actor
            assert bpy.ops.ivihumans.give_order() == {"FINISHED"}, booth.name
    return booths, run.take, "author"


def _plain(booth):
    return {name: getattr(each, "name", each) for name, each in booth.parameters.items()}


def from_story(names):
    """A scene for each, one after the other."""
    booths, rows = build(names), ["Scene: Opening", "Stay: 0", "Narrator: {pause 4}"]
    api.add_agent("Narrator", booths[0].at(-1.5, -1), senses=False)
    for booth in booths:
        options = {"for": booth.seconds, **_plain(booth)}
        target = booth.target and booth.target.ivihumans.title
        head = f'{booth.name} "{target}"' if target else booth.name
        direction = " | ".join([head, *(f"{name}: {each}" for name, each in options.items())])
        rows += [f"Scene: {booth.name}", "Stay: 0", f"{booth.who}: {{{direction}}}"]
    api.set_screenplay("\n".join(rows))
    api.set_planning(enabled=False)
    with api.start_run(8 * len(booths) + 5) as run:
        while not run._run.simulation.finished and not _has_ended(run):
            run.advance(2)
        run.finish()
    return booths, run.take, "story"


def _has_ended(run):
    return any(event.kind == "ended" for event in run._run.simulation.events)


def from_crowd(names):
    """As its activity."""
    booths = build(names, crowds=True)
    for booth in booths:
        api.set_activity(booth.actor, booth.name, booth.target, spread=0.0, **_keywords(booth))
    return booths, api.simulate(_END), "crowd"


def from_remote_mind(names):
    booths = build(names)
    with party(_END) as here:
        here.run.advance(0.1)
        minds = [
            here.join("mind", agent=each.who, control="autonomous", every=0) for each in booths
        ]
        here.run._due = 0.0
        _hurry(here, _READY)
        tasks = []
        for booth, mind in zip(booths, minds, strict=True):
            target = booth.target and booth.target.ivihumans.title
            if booth.target and booth.target.type == "CURVE":
                target = [each.co[:3] for each in booth.target.data.splines[0].points]
            elif booth.target and booth.target.ivihumans.kind == "KEY_LOCATION":
                target = booth.target.location[:]
            mind.send("control", control="guided")
            tasks.append(mind.act(booth.name, target, seconds=booth.seconds, **_plain(booth)))
        here.settle()
        _hurry(here, _END - _READY - 0.5)
        answers = {b.name: answer(m, n) for b, m, n in zip(booths, minds, tasks, strict=True)}
    assert not (refused := {n: a for n, a in answers.items() if a not in ("done", None)}), refused
    return booths, here.run.take, "mind"


def _hurry(here, seconds):
    for _ in range(round(seconds * 24)):
        here.run._due = 0.0
        here.run.advance(1 / 24)
    here.settle()


SOURCES = {
    each.__name__.removeprefix("from_"): each
    for each in (
        from_script,
        from_need,
        from_reaction,
        from_order,
        from_story,
        from_crowd,
        from_remote_mind,
        from_panel,
    )
}


class Outcome:
    """What the take shows of a booth's actor, from when its action began until just after."""

    def __init__(self, take, booth, action):
        self.take, self.booth, self.action = take, booth, action
        start, end = action.phases.approach, np.nan_to_num(action.phases.end, nan=np.inf)
        self._times = start, min(end + 1.0, take.seconds)
        rows = slice(*(round((time - take.tracks.start) * 24) for time in self._times))
        own, mate = (take.names.index(name) for name in (booth.who, f"{booth.name} mate"))
        frames = slice(*(round(time * take.fps) for time in self._times))
        self.path, self.mate = take.positions[frames, own], take.positions[frames, mate]
        self.heading, self.posture = take.tracks.heading[rows, own], take.tracks.posture[rows, own]
        self.head = take.tracks.head[rows, own]

    @property
    def gaps(self):
        return np.linalg.norm(self.path - self.mate, axis=1)

    @property
    def walked(self):
        return np.nansum(np.linalg.norm(np.diff(self.path, axis=0), axis=1))

    def passes(self, x, y, within=0.45):
        return np.nanmin(np.linalg.norm(self.path - self.booth.at(x, y), axis=1)) < within

    @property
    def faces_mate(self):
        towards = bearing(self.path[-1], self.mate[-1])
        return min(abs(turn_between(float(each), towards)) for each in self.heading) < 0.4

    def logs(self, kind):
        own = (e for e in self.take.events if (e.agent, e.kind) == (self.booth.who, kind))
        return any(self._times[0] - 0.05 <= event.time <= self._times[1] for event in own)

    @property
    def is_posed(self):
        return self.action.shown and self.action.phases.end - self.action.phases.perform > 0.5

    @property
    def by_default(self):
        if self.booth.verb.gesture:
            return self.is_posed
        return self.walked > 0.5 or np.ptp(self.heading) > 1


def _logs(kind):
    return lambda outcome: outcome.logs(kind)


EFFECTS: dict[str, Callable[[Outcome], Any]] = {
    **dict.fromkeys(("ACCOMPANY", "APPROACH", "FOLLOW"), lambda o: o.gaps.min() < 2.0),
    **dict.fromkeys(("LOOK_AT", "TURN", "WATCH"), lambda o: o.faces_mate),
    **dict.fromkeys(("SAY", "TELL", "BEHAVIOUR"), _logs("said")),
    "CHASE": _logs("caught"),
    "DROP": _logs("dropped"),
    "EAT": _logs("ate"),
    "FLEE": lambda o: o.gaps.max() > 4.5,
    "FOLLOW_CURVE": lambda o: o.passes(1.5, 0) and o.passes(1.5, 1.5),
    "GO_TO": lambda o: o.passes(2, 0),
    "HAND_OVER": _logs("handed over"),
    "LEAN": lambda o: o.is_posed and o.passes(0.97, 0, within=0.15),
    "HIGH_FIVE": _logs("high-fived"),
    "HOLD_HANDS": _logs("held hands with"),
    "HUG": _logs("hugged"),
    "SHAKE_HANDS": _logs("shook hands with"),
    "HOLD_HANDRAIL": lambda o: o.is_posed and abs(o.path[0, 0] - o.booth.at(0.63, 0)[0]) < 0.15,
    **dict.fromkeys(
        ("KNEEL", "SIT_ON_GROUND", "LIE_DOWN"),
        lambda o: o.is_posed and o.posture[-1] == Posture.SEATED,
    ),
    "LEAVE": lambda o: o.posture[-1] == Posture.ABSENT,
    "LOOK": lambda o: o.is_posed or o.head[:, 0].max() > 0.6,
    "OPEN": _logs("opened"),
    "PICK_UP": _logs("picked up"),
    "PUT_DOWN": _logs("put down on"),
    "SIT": lambda o: (o.posture[0], o.posture[-1]) == (Posture.ON_FOOT, Posture.SEATED),
    "STAND_UP": lambda o: (o.posture[0], o.posture[-1]) == (Posture.SEATED, Posture.ON_FOOT),
    "USE": _logs("used"),
    "WAIT": lambda o: (
        o.action.phases.end - o.action.phases.perform > 2
        and np.ptp(o.path[16:56], axis=0).max() < 0.3
    ),
    "WAIT_IN_LINE": lambda o: o.passes(1.3, -1),
}


def failures(source, names):
    """By verb, why the take does not show it done for this source."""
    try:
        booths, take, by = SOURCES[source](names)
    finally:
        api.unregister_behaviour("greet")
    actions, failed = actions_of(take), {}
    for booth in booths:
        own = [a for a in actions if take.names[a.agent] == booth.who and a.by.startswith(by)]
        since = _READY - 0.2 if source == "script" else 0.0  # which had it wait until then
        tries = [a for a in own if a.verb == booth.name and a.phases.approach >= since]
        effect = EFFECTS.get(booth.name, lambda outcome: outcome.by_default)
        if not any(effect(Outcome(take, booth, action)) for action in tries):
            told = [each for each in problems(take) if booth.name in each]
            failed[booth.name] = (
                [
                    (a.verb, a.state.name, a.reason, *np.round(a.phases, 1).tolist())
                    for a in own[-3:]
                ],
                told,
            )
    return failed
