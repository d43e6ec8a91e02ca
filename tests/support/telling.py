"""Telling a screenplay in the core, on a `solids.Set`, with lines timed from their text."""

import numpy as np
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.motion.speech.line import silent_line
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.story.activation import Planning
from ivihumans.ivihumans_addon.core.story.director import Production, Question
from ivihumans.ivihumans_addon.core.story.play import Directory, rehearse
from ivihumans.ivihumans_addon.core.story.screenplay import read_screenplay
from ivihumans.ivihumans_addon.core.story.setting import Target
from ivihumans.ivihumans_addon.core.story.viewer import Views
from ivihumans.ivihumans_addon.core.story.viewing import Viewpoint
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation
from ivihumans.ivihumans_addon.core.world.scenario import Agent, Scenario
from ivihumans.ivihumans_addon.core.world.senses import SETS
from ivihumans.ivihumans_addon.core.world.stage import Inputs
from solids import Set
from walks import point


def hall(width=16, depth=12, **exhibits):
    """A floor round the origin. Each exhibit is a half-metre cube on a plinth, at (x, y)."""
    built = Set()
    built.floor((-width / 2, -depth / 2), (width / 2, depth / 2))
    for name, (x, y) in exhibits.items():
        built.box((x - 0.25, y - 0.25, 0), (x + 0.25, y + 0.25, 1.0))
        built.box((x - 0.25, y - 0.25, 1.0), (x + 0.25, y + 0.25, 1.5), name=name, smart=True)
    return built


def play_of(text, **names):
    directory = Directory(**{"agents": ["Ada", "Ben"], "sets": SETS, **names})
    story = read_screenplay(text, directory.agents, directory.objects)
    return rehearse(story, directory, lambda _, words, __: silent_line(words))


def staged(
    built,
    text,
    seconds=60,
    *,
    agents=None,
    places=None,
    camera=None,
    viewer="",
    planning=None,
    questions=(),
    fronts=None,
    senses=False,
    **layout,
):
    """A simulation. `places` are points or `KeyLocation`s, and `camera` is an eye."""
    agents = agents or {"Ada": (0, 0)}
    locations = [
        at if isinstance(at, KeyLocation) else KeyLocation(name, point(at), 0.3)
        for name, at in (places or {}).items()
    ]
    people = [
        Agent(number, name, point(at), senses=senses)
        for number, (name, at) in enumerate(agents.items(), 1)
    ]
    scenario = Scenario(
        built.scenery, key_locations=tuple(locations), agents=tuple(people), **layout
    )
    targets = {each.name: Target(each.position, each.radius) for each in locations}
    for index, name in enumerate(scenario.subjects):
        front = np.array(fronts[name], float) if name in (fronts or {}) else None
        pieces = (index,) * (name not in agents)
        targets[name] = Target(np.zeros(3), pieces=pieces, subject=index, front=front)
    names = {"objects": list(targets), "smart": list(targets), "places": list(places or {})}
    production = Production(
        play_of(text, agents=list(agents), viewer=viewer, **names),
        targets,
        planning or Planning(),
        questions=tuple((time, Question(words)) for time, words in questions),
        views=views(camera),
    )
    return Simulation(scenario, seconds, directors=[production])


def views(eye):
    """Of a camera that looks at the origin."""
    if eye is None:
        return Views({})
    return Views({"": Viewpoint(point(eye), -point(eye) / np.linalg.norm(eye))})


def tell(built, text, seconds=60, inputs=None, to_the_end=False, **options):
    """Until the story is over. `inputs(time)` gives the fields of a step's `Inputs`."""
    simulation = staged(built, text, seconds, **options)
    while not simulation.finished and (to_the_end or not simulation.directors[0].manager.finished):
        simulation.step(Inputs(**((inputs(simulation.time) if inputs else None) or {})))
    return simulation.take()


def said(take):
    return [event.subject for event in take.events if event.kind == "said"]


def when(take, words, kind="said"):
    return next(e.time for e in take.events if e.kind == kind and words in e.subject)


def where(take, time, agent=0):
    return take.positions[min(round(time * take.fps), take.frame_count - 1), agent, :2]


def cues(take, act):
    return [given for given in cues_of(take) if given.action.verb == act]
