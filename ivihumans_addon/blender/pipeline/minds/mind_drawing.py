"""One agent's mind in the viewport: its senses, rays, working memory and ghosts."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ....core.arrays import Array
from ....core.perception.caster import Caster
from ....core.perception.display import field_rim, replay_rays
from ....core.perception.memory import Belief
from ....core.world.bodies import EYE_LEVEL, Bodies
from ....core.world.clock import STEP
from ....core.world.senses import Profile
from ...base.drawing import Colour, draw_lines, draw_triangles, ring, segments
from .glances import ATTENTION, crosses
from .moment import Moment
from .shown_set import ShownSet

Label = tuple[Array, str, Colour]

# For the senses of a profile in turn: Blender's collection colours, whose icons the panel shows.
SENSE_COLOURS = (
    ("COLLECTION_COLOR_05", (0.36, 0.71, 0.92)),
    ("COLLECTION_COLOR_02", (0.95, 0.64, 0.33)),
    ("COLLECTION_COLOR_04", (0.48, 0.8, 0.48)),
    ("COLLECTION_COLOR_07", (0.78, 0.45, 0.72)),
    ("COLLECTION_COLOR_01", (0.89, 0.38, 0.36)),
    ("COLLECTION_COLOR_03", (0.95, 0.86, 0.33)),
    ("COLLECTION_COLOR_06", (0.55, 0.35, 0.85)),
    ("COLLECTION_COLOR_08", (0.48, 0.33, 0.25)),
)
GHOST = (0.7, 0.55, 1.0)
OBSERVED = (1.0, 0.9, 0.45)
MOST_GHOSTS = 40
_LABELLED_ACTS = 8
_LABELLED_GHOSTS = 8


def draw_areas(profile: Profile, bodies: Bodies, agent: int, caster: Caster | None) -> None:
    for turn, (sense, (_, colour)) in enumerate(zip(profile.senses, SENSE_COLOURS, strict=False)):
        lift = np.array([0, 0, 0.02 + 0.004 * turn])
        rim = field_rim(sense, bodies, agent, caster) + lift
        middle = np.append(bodies.eyes[agent, :2], bodies.position[agent, 2]) + lift
        whole = sense.angle > 2 * np.pi - 1e-3
        outline = segments(rim if whole else np.vstack([middle, rim, middle]))
        draw_lines(outline, (*colour, 0.9))
        draw_lines(outline, (*colour, 0.2), 1.0, through=True)
        # A disc all round says nothing that its rim does not, and would tint the whole floor.
        if not whole or sense.outline:
            fan = np.stack([np.broadcast_to(middle, rim[1:].shape), rim[:-1], rim[1:]], axis=1)
            draw_triangles(fan, (*colour, 0.22))


def draw_rays(moment: Moment, agent: int, profile: Profile, shown: ShownSet) -> None:
    recollection, things = moment.recall(), shown.stage.scenery.things
    step = max(round((moment.time - recollection.start) / STEP), 0)
    shares = recollection.ray_shares[: step + 1]
    share = float(shares[-1]) if len(shares) else 1.0
    ends, subject = replay_rays(
        profile, moment.bodies, agent, step, share, shown.caster, len(things)
    )
    smart = np.array([n >= len(things) or (n >= 0 and things[n].smart) for n in subject], bool)
    rays = np.stack([np.broadcast_to(moment.bodies.eyes[agent], ends.shape), ends], axis=1)
    draw_lines(rays[~smart], (1, 1, 1, 0.28), 1.0)
    draw_lines(rays[smart], (0.3, 1.0, 0.5, 0.8), 1.0)
    draw_lines(crosses(ends[(subject >= 0) & ~smart], 0.025), (1, 1, 1, 0.9), 1.5)
    draw_lines(crosses(ends[smart], 0.035), (0.3, 1.0, 0.5, 1.0), 2.0)


def draw_working_memory(moment: Moment, agent: int, profile: Profile) -> None:
    eyes = moment.bodies.eyes[agent]
    colours = {s.name: c for s, (_, c) in zip(profile.senses, SENSE_COLOURS, strict=False)}
    for item in moment.mind_of(agent).working:
        strongest = max(item.parts, key=lambda part: part.score, default=None)
        colour = colours[strongest.sense if strongest else item.senses[0]]
        draw_lines([eyes, item.position], (*colour, 0.85), 2.0, through=True)


def draw_ghosts(moment: Moment, agent: int, shown: ShownSet | None) -> None:
    for belief in moment.mind_of(agent).remembered[:MOST_GHOSTS]:
        strength = 0.25 + 0.75 * round(belief.confidence, 1)
        draw_lines(_ghost_lines(moment, belief), (*GHOST, 0.8 * strength), 1.5, through=True)
        thing = shown.things.get(moment.subjects[belief.subject]) if shown else None
        if shown and thing is not None and belief.subject < moment.first_agent:
            shown.tint(
                thing, (*GHOST, 0.45 * strength), belief.position - shown.stage.centres[thing]
            )


def _ghost_lines(moment: Moment, belief: Belief) -> Array:
    if belief.subject < moment.first_agent:
        return crosses(belief.position[None], 0.06)
    other = belief.subject - moment.first_agent
    height, ground = moment.bodies.height[other], moment.bodies.position[other, 2]
    if 0.5 < (level := (belief.position[2] - ground) / height) < EYE_LEVEL:
        height *= level / EYE_LEVEL  # it was seated
    feet = belief.position - (0, 0, EYE_LEVEL * height)
    # A turned figure, like a chess pawn: radius and level, as shares of the height.
    outline = ((0.08, 0), (0.1, 0.5), (0.12, 0.8), (0.035, 0.86), (0.06, 0.93), (0.02, 1))
    rings = np.array([ring(feet + np.array([0, 0, z * height]), r * height, 8) for r, z in outline])
    return np.concatenate([*map(segments, rings), *map(segments, rings.transpose(1, 0, 2)[:-1:2])])


def mind_labels(moment: Moment, agent: int, ghosts: bool) -> Iterator[Label]:
    state, lines = moment.mind_of(agent), Counter[int]()
    for each in moment.recall().observed_at(agent, moment.time)[-_LABELLED_ACTS:]:
        if (other := each.subject - moment.first_agent) >= 0 and moment.bodies.present[other]:
            lines[other] += 1
            over = moment.bodies.eyes_of(other) + np.array([0, 0, 0.15 + 0.25 * lines[other]])
            yield over, each.what, (*OBSERVED, 1)
    for rank, item in enumerate(state.working, 1):
        colour = ATTENTION if item.subject == moment.target[agent] else (1, 1, 1)
        yield item.position, f"{rank}. {moment.subjects[item.subject]}", (*colour, 1)
    for belief in state.remembered[: _LABELLED_GHOSTS * ghosts]:
        text = f"{moment.subjects[belief.subject]}, {belief.age:.0f} s ago"
        yield belief.position, text, (0.85, 0.78, 1.0, 1)
