"""The key poses of a right-handed player of 1.75 m. Vectors are forward, right and up."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .records import StrokeKind

Vector = tuple[float, float, float]


class Key(NamedTuple):
    time: float  # seconds after the racket meets the ball
    trunk: tuple[float, float, float, float]  # the chest's turn to the left, bow, lean, and crouch
    palm: Vector  # metres from the ground between the feet
    shaft: Vector  # from the grip to the racket's head
    face: Vector  # the way that the palm faces
    left_palm: Vector
    elbows: tuple[float, float] = (0.0, 0.0)  # the right and left `HandGoal.twist`

    @property
    def row(self) -> Array:
        """With its vectors along the body's axes."""
        along = [(-right, -forward, up) for forward, right, up in self[2:6]]
        return np.concatenate([self.trunk, *along, self.elbows])


# The columns of a row.
TURN, BOW, LEAN, CROUCH = range(4)
PALM, SHAFT, FACE, LEFT_PALM = (slice(first, first + 3) for first in (4, 7, 10, 13))
ELBOW, LEFT_ELBOW = 16, 17

# fmt: off
READY = Key(0, (0, .42, 0, .12), (.40, .05, .98), (.75, -.3, .6), (-.3, -.95, 0), (.5, -.04, 1.08),
            (-.5, -.5))
HOLDING = Key(-1.4, (-1, .2, 0, .03), (.14, .36, 1), (.85, .2, .35), (.25, -.95, 0),
              (.4, .25, 1.05), (-.4, -.2))
KEYS = {
    StrokeKind.FOREHAND: (
        Key(-.55, (-1, .25, 0, .1), (-.08, .42, 1.14), (.1, .4, .9), (.85, .4, -.3), (.1, .42, 1.2),
            (0, -.4)),
        Key(-.28, (-1.5, .2, 0, .13), (-.52, .35, 1.15), (-.55, .25, .8), (.3, .95, -.1),
            (.18, .55, 1.25), (.5, -.4)),
        Key(-.12, (-.95, .22, -.08, .15), (-.2, .5, .88), (-.8, .6, -.05), (.6, .8, -.1),
            (.45, .3, 1.2), (.7, -.4)),
        Key(0, (-.1, .2, -.12, .11), (.36, .47, .95), (0, 1, 0), (1, 0, 0), (.3, -.38, 1.12),
            (.5, -.2)),
        Key(.1, (.55, .15, -.05, .06), (.62, .08, 1.25), (.7, .1, .7), (.1, -1, 0),
            (.05, -.42, 1.1), (-.3, -.2)),
        Key(.24, (1, .1, 0, .04), (.25, -.35, 1.42), (-.35, -.6, .7), (-.8, -.2, -.5),
            (-.12, -.35, 1.12), (-.8, -.2)),
        Key(.42, (.9, .12, 0, .05), (.16, -.34, 1.36), (-.8, -.45, .4), (-.4, 0, -.9),
            (-.08, -.33, 1.12), (-.8, -.2)),
    ),
    StrokeKind.BACKHAND: (
        Key(-.55, (1.1, .25, 0, .1), (.05, -.36, 1.08), (-.25, -.4, .9), (-.9, .4, 0),
            (-.05, -.42, 1.22), (-.6, -.2)),
        Key(-.28, (1.85, .25, 0, .14), (-.22, -.34, 1.08), (-.7, -.05, .7), (-.1, 1, 0),
            (-.36, -.33, 1.2), (-.8, -.2)),
        Key(-.12, (1.65, .3, 0, .16), (0, -.45, .9), (-.8, -.6, .05), (-.6, .8, 0),
            (-.3, -.3, 1), (-.7, -.3)),
        Key(0, (1.15, .28, 0, .13), (.38, -.47, .95), (0, -1, 0), (-1, 0, 0), (-.45, -.15, .98),
            (-.4, -.3)),
        Key(.1, (.9, .15, 0, .08), (.7, -.15, 1.25), (.45, -.6, .65), (-.75, -.65, 0),
            (-.6, -.12, 1.05), (0, -.3)),
        Key(.24, (.55, .05, 0, .04), (.6, .3, 1.6), (.25, .1, .95), (.3, -.95, 0),
            (-.55, -.35, 1.12), (.4, -.3)),
        Key(.42, (.45, .05, 0, .04), (.45, .45, 1.6), (0, .2, 1), (.6, -.8, 0),
            (-.45, -.4, 1.08), (.5, -.3)),
    ),
    StrokeKind.SERVE: (
        HOLDING,
        Key(-1.1, (-1.3, .08, 0, .03), (-.2, .25, .86), (.1, .55, -.8), (.95, -.2, 0),
            (.5, .35, 1.3), (-.3, 0)),
        Key(-.8, (-1.55, -.05, -.15, .06), (-.68, .15, 1.15), (-.8, .55, -.2), (0, -.3, -.95),
            (.32, .28, 1.88), (0, 0)),
        Key(-.52, (-1.65, -.18, -.3, .14), (-.5, .1, 1.5), (.1, .25, .95), (.5, .85, -.2),
            (.2, .18, 1.92), (1.1, 0)),
        Key(-.3, (-1.55, -.25, -.32, .17), (-.42, .03, 1.52), (.25, -.3, .9), (.45, .85, .2),
            (.22, .18, 1.88), (1.4, 0)),
        Key(-.15, (-.95, -.3, -.05, .05), (-.28, .12, 1.7), (-.6, -.7, -.2), (0, -.2, .95),
            (.42, .15, 1.5), (1.5, -.2)),
        Key(-.07, (-.5, -.1, .2, 0), (-.02, .25, 1.92), (-.85, -.25, .45), (.45, 0, .9),
            (.32, .05, 1.22), (1.2, -.3)),
        Key(0, (-.1, .15, .3, 0), (.36, .24, 2), (0, 0, 1), (1, 0, 0), (.25, -.05, 1.12),
            (.5, -.4)),
        Key(.09, (.35, .4, .2, .04), (.78, .12, 1.55), (.95, -.2, 0), (0, 0, -1), (.15, -.2, 1.02),
            (-.5, -.4)),
        Key(.22, (.7, .6, .1, .11), (.58, -.2, .9), (.2, -.55, -.8), (-.95, 0, -.2),
            (-.1, -.35, 1), (-.9, -.3)),
        Key(.42, (.7, .5, 0, .11), (.28, -.33, .86), (-.4, -.8, -.4), (-.8, .5, -.2),
            (-.15, -.38, 1), (-.8, -.3)),
    ),
}
# fmt: on


def between_keys(stamps: Array, rows: Array, times: Array) -> Array:
    """A Catmull-Rom spline, which is at rest at either end."""
    slopes = np.gradient(rows, stamps, axis=0)
    slopes[[0, -1]] = 0
    times = np.clip(times, stamps[0], stamps[-1])
    key = np.minimum(np.searchsorted(stamps, times, "right"), len(stamps) - 1) - 1
    span = np.diff(stamps)[key, None]
    share = (times - stamps[key])[:, None] / span
    first, second, rise = slopes[key] * span, slopes[key + 1] * span, rows[key + 1] - rows[key]
    bend = 3 * rise - 2 * first - second + share * (first + second - 2 * rise)
    return rows[key] + share * (first + share * bend)
