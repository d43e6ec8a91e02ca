"""Turn a window of recorded state into poses, for many agents at once. Every pose is made here.

Footsteps follow the gait phase. Sources give a base pose over the generated gait; gestures, gaze
and the face are layered on that; feet, hands and joint limits are corrected last. No pose depends
on state more than `path.LOOK_AHEAD` later, nor on who is posed with it.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..world.bodies import Posture
from ..world.overhead import Reach
from ..world.tracks import Tracks
from .agent_stages import AgentStages
from .clip_feet import LEG_JOINTS, LEGS
from .cues import holds_of
from .ducking import bend_knees, bow, depths_along
from .face import blinks, face_weights
from .feet import clear_ground, heel_slack, move_foot
from .footsteps import Footsteps, plan_footsteps
from .gait import carry_body, masses_held
from .gaze import line_of_sight, turn_head, turn_torso
from .heights import Heights, no_heights
from .idling.sway import sway
from .limbs import lower_heels, lower_hips, plant_feet
from .passing import closeness_along, tuck_arms
from .path import LOOK_AHEAD, RUN_UP, Path, Trail, path_of, trail_of, window_of
from .performer import Animation, Performer
from .pose import EYES, Physique, Placement
from .skeleton import Part
from .sources import Posing
from .step_timing import timed_steps
from .stride import cadence, gear_of
from .style import Style

_ROWS_AT_ONCE = 16_000  # times by agents: more would no longer fit the processor's cache


def batch_size(count: int, rate: float) -> int:
    """How many agents `animate` works on at a time."""
    return max(1, int(_ROWS_AT_ONCE / (count + (RUN_UP + LOOK_AHEAD) * rate)))


def animate(
    tracks: Tracks,
    performers: Mapping[int, Performer],
    count: int,
    rate: float,
    ground: Heights = no_heights,
    start: float = 0.0,
    overhead: Reach | None = None,
    together: bool = False,
) -> dict[int, Animation]:
    """Pose these columns at `count` times from `start`, `rate` to a second (24 or more).

    With `together`, all the tracks' columns are people in one place, who make room for each other.
    """
    before, after = round(RUN_UP * rate), round(LOOK_AHEAD * rate)
    times, shown = start + np.arange(-before, count + after) / rate, slice(before, before + count)
    columns, size, motions = list(performers), batch_size(count, rate), []
    for first in range(0, len(columns), size):
        batch = columns[first : first + size]
        window = window_of(tracks, np.array(batch), start, float(times[shown][-1]))
        cast = [performers[each] for each in batch]
        close = closeness_along(tracks, np.array(batch), times, rate) if together else np.zeros(1)
        motions += _animate(window, cast, times, rate, shown, ground, overhead, close)
    return dict(zip(columns, motions, strict=True))


def _animate(
    window: Tracks,
    cast: Sequence[Performer],
    times: Array,
    rate: float,
    shown: slice,
    ground: Heights,
    overhead: Reach | None,
    close: Array,
) -> list[Animation]:
    physique = Physique.together([each.physique for each in cast])
    style, ids = Style.together([each.style for each in cast]), np.array([each.id for each in cast])
    trail = trail_of(window)
    path = path_of(trail, times, rate)
    steps = _footsteps(trail, path, cast, physique, style, ground)
    feet = [move_foot(path, physique, style, steps.prints[side], side) for side in range(2)]
    masses = masses_held(path, [each.cues for each in cast])
    poses = carry_body(path, physique, style, steps, feet, ids, masses)
    restlessness = np.array([each.restlessness for each in cast])
    sway(poses, path, physique, 1 - steps.stepping, ids, restlessness)

    taken, exact = np.zeros((len(Part), *path.yaw.shape)), np.zeros(path.yaw.shape, bool)
    fitted = np.zeros(path.yaw.shape)
    staged: dict[int, AgentStages] = {}
    for agent, each in enumerate(cast):
        if each.cues or each.sources or each.idles:
            gait = path.agent(agent), steps.agent(agent), [foot.agent(agent) for foot in feet]
            driven = np.zeros((len(Part), len(times)))
            state = poses.agent(agent), window, agent, driven, exact[:, agent], fitted[:, agent]
            body = Posing(each.id, each.physique, *gait, *state, np.zeros((2, len(times))), ground)
            staged[agent] = AgentStages(each, body, taken[..., agent])
            staged[agent].lay_base()
    for side, foot in enumerate(feet):
        clear_ground(path, physique, steps.prints[side], side, foot, ground)

    if close.any():
        tuck_arms(path, physique, poses, close)
    low = depths_along(overhead, window, path, physique) if overhead else np.zeros(1)
    bowed = bow(physique, poses, low) if low.any() else 0.0
    reaching = np.zeros(path.yaw.shape)
    for agent, stages in staged.items():
        reaching[:, agent] = stages.gesture(ground)
    eyes = Placement(physique, poses).position(EYES[0]) * (0, 1, 1)
    glances = {agent: stages.demands.glances for agent, stages in staged.items()}
    sight = line_of_sight(path, window, eyes, glances)
    sight[..., 1] -= bowed
    turn_torso(poses, sight, reaching, rate)
    poses.limit(slice(1, 6))
    turn_head(physique, poses, sight, taken[Part.HEAD], rate)
    held = np.zeros(path.yaw.shape)
    for agent, stages in staged.items():
        stages.override()
        held[:, agent] = np.minimum(stages.perched, 1)

    if low.any():
        bend_knees(physique, poses, low)
    lower_hips(physique, poses, feet, np.maximum(held, taken[LEGS].min(axis=0)), rate)
    slack = np.stack([heel_slack(path, physique, prints) for prints in steps.prints])
    slack *= 1 - fitted
    lower_heels(physique, poses, feet, slack * (1 - np.maximum(held, taken[LEGS])))
    plant_feet(physique, poses, feet, taken[LEGS])
    clipped = np.zeros(path.yaw.shape, bool)
    for agent, stages in staged.items():
        clipped[:, agent] = stages.correct(ground)
    # A limit would move the feet of a clip or a capture, whose maker is free to pass it.
    legs = (np.array(LEG_JOINTS)[:, None], *np.nonzero(clipped | (fitted > 0)))
    unlimited = poses.angles[legs]
    poses.limit(slice(1, None))
    poses.angles[legs] = unlimited

    shut, motions = blinks(times, sight, ids), []
    root, aloft = path.root[shown], np.stack([f.aloft[shown] for f in feet])
    present = window.posture[window.rows(times[shown])] != Posture.ABSENT
    for agent, each in enumerate(cast):
        stages, own = staged.get(agent), poses.agent(agent)
        shapes, speech = (stages.demands.faces, stages.speech) if stages else ((), ())
        face = face_weights(
            times, shut[:, agent], own.angles[EYES[0]], shapes, each.eye_bones, speech, each.style
        )
        for source in each.sources:
            source.face(times, face)
        motion = Animation(
            each.physique,
            times[shown],
            root[:, agent],
            path.facing[shown, agent],
            present[:, agent],
            own.rows(shown),
            face={name: weights[shown] for name, weights in face.items()},
            phase=steps.phase[shown, agent],
            aloft=aloft[..., agent],
            exact=exact[shown, agent],
            holds=holds_of([cue for cue in each.cues if cue.start <= times[shown][-1]]),
            misses=[],
            partnered=np.any(
                [abs(times[shown] - c.middle) < c.duration / 2 for c in each.cues if c.pair], axis=0
            ),
            props=stages.idling.props(shown) if stages else [],
        )
        motion.misses.extend(stages.misses(motion) if stages else ())
        motions.append(motion)
    return motions


def _footsteps(
    trail: Trail,
    path: Path,
    cast: Sequence[Performer],
    physique: Physique,
    style: Style,
    ground: Heights,
) -> Footsteps:
    heights, pace = (
        np.array([each.height or each.physique.skeleton.height for each in cast]),
        np.ones(1),
    )
    gear = gear_of(style.tempo * cadence(pace, physique.gait_height), cadence(pace, heights))
    gears = np.tile(gear, (len(trail.stamps), 1))
    stances = np.full((len(cast), 2, 3), np.nan)
    sources = [(agent, source) for agent, each in enumerate(cast) for source in each.sources]
    for agent, source in sources:
        gears[:, agent] *= source.cadence(trail.speed[:, agent], cast[agent].physique)
        if (stance := source.stance(cast[agent].physique)) is not None:
            stances[agent] = stance
    taken = timed_steps(trail, gears, physique.size, ground)
    steps = plan_footsteps(trail, taken, path, physique, style, stances, ground)
    for agent, source in sources:
        source.place_feet(path.agent(agent), cast[agent].physique, steps.agent(agent))
    return steps
