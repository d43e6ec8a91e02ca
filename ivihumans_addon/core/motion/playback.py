"""The source of motion that walks, runs and idles with clips, in step with the planned feet."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import turned
from ..random_streams import random_stream
from ..world.bodies import Posture
from . import rotations
from .clip_feet import PlayedClip, keep_off_the_ground
from .clips import Clip
from .cues import UPPER_BODY
from .gait_phase import swivel_of
from .mixer import Layer
from .pose import FEET, TOES, Physique, Placement
from .signals import ease, mix, smooth
from .skeleton import Part
from .sources import MotionSource, Posing
from .stride import cadence, running


@dataclass(frozen=True, eq=False)
class GaitClips(MotionSource):
    """The generated gait serves for any that it lacks."""

    walk: Clip | None = None
    run: Clip | None = None
    idle: Clip | None = None

    def cadence(self, speed: Array, physique: Physique) -> Array:
        """Off its own speed, a clip changes both its rate and its stride."""
        speed, factor = np.maximum(speed, 0.1), np.ones(len(speed))
        natural, run = cadence(speed, physique.gait_height), running(speed, physique.gait_height)
        for clip, share, power in ((self.walk, 1 - run, 0.5), (self.run, run, 0.25)):
            if clip:
                own = 2 / clip.duration * (speed / clip.speed(physique)) ** power
                factor += share * (np.clip(own / natural, 0.8, 1.4) - 1)
        return factor

    def stance(self, physique: Physique) -> Array | None:
        return self.idle.stance(physique) if self.idle and not self.idle.is_low else None

    def base(self, body: Posing) -> Iterator[Layer]:
        """Layers for the body above the legs. Swinging feet take the clips' arcs, in place."""
        path, physique, steps, everywhere = body.path, body.physique, body.steps, slice(None)
        if self.idle:
            offset = random_stream(body.id, "idle").random() * self.idle.duration
            yield _idling(self.idle, path.times + offset, body)

        # A swing is settled as a whole, so what shapes it can look ahead only a little.
        def steadied(signal: Array) -> Array:
            return smooth(signal, 0.2 * path.rate, ahead=0)

        swivel = steadied(swivel_of(path.velocity[:, 0], path.velocity[:, 1], physique.size))
        ahead = -turned(path.velocity, -swivel)[:, 1]
        level = steadied(ease(np.abs(path.velocity[:, 2]) / np.maximum(path.speed, 0.1), 0.45, 0.2))
        suited = steadied(ease(ahead / physique.size**0.5, 0.2, 0.7))
        stride = steadied(path.speed) / np.maximum(steadied(np.gradient(steps.phase)), 1e-6)
        stride /= path.rate * physique.leg
        run = steadied(running(path.speed, physique.gait_height))
        for clip, share in ((self.walk, 1 - run), (self.run, run)):
            if not clip:
                continue
            poses = clip.at(steps.phase % 1, physique)
            scale = np.minimum(stride / clip.stride, 1.2)
            poses.shift[:] *= np.minimum(scale, 1)[:, None]
            poses.angles[0, :, 2] += swivel
            yield Layer(poses, everywhere, share * suited * steps.stepping, UPPER_BODY)
            placement = Placement(physique, poses)
            for side, foot in enumerate(body.feet):
                weight = share * suited * level * foot.aloft
                ankle = placement.position(FEET[side]).copy()
                ankle[:, 1] = mix(foot.ankle[:, 1], ankle[:, 1] * scale, 0.5)
                foot.ankle[:] = mix(foot.ankle, ankle, weight[:, None])
                turn = placement.rotation(FEET[side])
                foot.rotation[:] = rotations.blend(foot.rotation, turn, weight)
                foot.toes[:] = mix(foot.toes, poses.angles[TOES[side], :, 0], weight)


def _idling(clip: Clip, times: Array, body: Posing) -> Layer:
    path, weight = body.path, 1 - body.steps.stepping
    if not clip.is_low:
        poses = clip.looped(times, body.physique)
        keep_off_the_ground(path, body.physique, poses, np.ones(1))
        return Layer(poses, slice(None), weight, UPPER_BODY)
    seated = body.window.posture[body.window.rows(path.times), body.column] == Posture.SEATED
    weight = weight * (1 - smooth(seated.astype(float), 0.3 * path.rate))
    poses, down = clip.played(times, body.physique)
    layer = Layer(poses, slice(None), weight, frozenset(Part))
    body.plays.append(PlayedClip([layer], down))
    return layer
