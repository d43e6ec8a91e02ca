"""Walking, running and idling with clips, in step with the planned feet."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import turned
from ..random_streams import random_stream
from . import rotations
from .clips import Repertoire
from .cues import UPPER_BODY
from .feet import Foot
from .footsteps import Footsteps
from .mixer import Layer
from .path import Path
from .pose import FEET, TOES, Physique, Placement
from .signals import ease, mix, smooth, widen
from .stride import cadence, running
from .style import Style

_UNDER_EVERY_CUE = -1000


def step_rate(path: Path, physique: Physique, style: Style, clips: Repertoire) -> Array:
    """(n,) steps a second. Off its own speed, a clip changes both its rate and its stride."""
    # Looking a little ahead makes the first step as quick as those that follow.
    speed, height = widen(path.speed, 0.25 * path.rate), np.array(physique.gait_height)
    natural = cadence(speed, height)
    run = running(speed, height)
    rate = natural * style.cadence
    for clip, share, power in ((clips.walk, 1 - run, 0.5), (clips.run, run, 0.25)):
        if clip:
            own = 2 / clip.duration * (speed / clip.speed(physique)) ** power
            rate += share * (np.clip(own, 0.8 * natural, 1.4 * natural) - natural * style.cadence)
    return rate


def play_clips(
    path: Path,
    physique: Physique,
    clips: Repertoire,
    steps: Footsteps,
    feet: Sequence[Foot],
    seed: int,
) -> list[Layer]:
    """Layers for the body above the legs. Swinging feet take the clips' arcs, in place."""
    everywhere, layers = slice(None), []
    if clips.idle:
        offset = random_stream(seed, "idle").random() * clips.idle.duration
        poses = clips.idle.looped(path.times + offset, physique)
        layers.append(Layer(poses, everywhere, 1 - steps.stepping, UPPER_BODY, _UNDER_EVERY_CUE))
    ahead = -turned(path.velocity, -steps.swivel)[:, 1]
    level = ease(np.abs(path.velocity[:, 2]) / np.maximum(path.speed, 0.1), 0.45, 0.2)
    suited = steps.stepping * smooth(ease(ahead / physique.size**0.5, 0.2, 0.7), 0.3 * path.rate)
    stride = path.speed / np.maximum(smooth(np.gradient(steps.phase), 0.3 * path.rate), 1e-6)
    stride /= path.rate * physique.leg
    for clip, share in ((clips.walk, 1 - steps.running), (clips.run, steps.running)):
        if not clip:
            continue
        poses = clip.at(steps.phase % 1, physique)
        scale = np.minimum(stride / clip.stride, 1.2)
        poses.shift[:] *= np.minimum(scale, 1)[:, None]
        poses.angles[0, :, 2] += steps.swivel
        layers.append(Layer(poses, everywhere, share * suited, UPPER_BODY, _UNDER_EVERY_CUE))
        placement = Placement(physique, poses)
        for side, foot in enumerate(feet):
            weight = share * suited * smooth(level, 0.4 * path.rate) * foot.aloft
            ankle = placement.position(FEET[side]).copy()
            ankle[:, 1] = mix(foot.ankle[:, 1], ankle[:, 1] * scale, 0.5)
            foot.ankle[:] = mix(foot.ankle, ankle, weight[:, None])
            foot.rotation[:] = rotations.blend(
                foot.rotation, placement.rotation(FEET[side]), weight
            )
            foot.toes[:] = mix(foot.toes, poses.angles[TOES[side], :, 0], weight)
    return layers
