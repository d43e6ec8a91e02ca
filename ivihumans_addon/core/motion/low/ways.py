"""The ways down, as key poses. Each is also the way up, backwards.

They are written for someone who favours the right: that knee goes down first, and that hand.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ..pose import LOWER_LEGS, UPPER_ARMS, UPPER_LEGS
from ..skeleton import INDEX
from .keys import GROUND, Hand, Key, Leg, flipped, moved, other_hand, other_leg

SEAT = 0.44  # metres from the root back to the hips of someone who sits or lies on the ground
_LOW_STEP = 0.26  # under which a hand goes down first


def _legs(left: Leg, right: Leg | None = None) -> tuple[Leg, Leg]:
    """Both are written as the left."""
    return left, other_leg(right or left)


def _hands(left: Hand, right: Hand | None = None) -> tuple[Hand, Hand]:
    return left, other_hand(right or left)


_HOME = Leg((0.1, 0.0, 0.0), (0.15, -1.0, 0.1), yaw=0.1, home=1.0)
_SQUATTING = _HOME._replace(knee=(0.3, -1.0, 0.6))
_HANGING = Hand(UPPER_ARMS[0], (0.05, -0.07, -0.6), (0, -0.2, -1), (-1, 0, 0), (0.2, 1, 0))
_BALANCING = Hand(
    UPPER_ARMS[0], (0.04, -0.3, -0.46), (0, -0.8, -0.5), (-0.6, 0, -0.7), (0.4, 0.6, -0.6)
)
_ON_THIGH = Hand(
    UPPER_LEGS[0], (0.0, -0.082, -0.25), (-0.35, 0, -1), (0, 1, 0), (0.8, 0.3, 1), True
)
_ON_KNEE = _ON_THIGH._replace(at=(0.0, -0.062, -0.37))
_OVER_KNEE = Hand(
    LOWER_LEGS[0], (-0.1, -0.17, 0.04), (-0.6, -0.6, -0.5), (-0.3, 0.5, -0.8), (1, 0, -0.1)
)
_STANDING = Key(0.0, (0, -0.02, 0.912), (0, 0, 0), (0, 0, 0), _legs(_HOME), _hands(_HANGING))

# Kneeling: a long step back, and down between the feet with a hand on the front knee.
_BEHIND = Leg((0.1, 0.72, 0.0), (0.0, -1.0, -0.6), 1.25, kneels=1.0)
_FLAT = _BEHIND._replace(at=(0.07, 0.865, 0.0), pitch=2.45)
_PUSHING = _ON_KNEE, other_hand(_BALANCING)
_ONE_KNEE = Key(0.8, (0, 0.22, 0.47), (0.22, 0, 0), (0.3, 0, 0), _legs(_HOME, _BEHIND), _PUSHING)
_TO_ONE_KNEE = (
    _STANDING._replace(
        seconds=0.35,
        hips=(0.055, -0.02, 0.895),
        pelvis=(0.08, 0, 0),
        legs=_legs(_HOME, _HOME._replace(pitch=0.2)),
    ),
    Key(
        0.28,
        (0.075, 0.03, 0.85),
        (0.25, 0, -0.05),
        (0.1, 0, 0.05),
        _legs(_HOME, Leg((0.1, 0.4, 0), (0, -1, 0), 0.7, lift=0.05)),
        _hands(_HANGING),
    ),
    Key(
        0.27,
        (0.045, 0.14, 0.76),
        (0.42, 0, -0.1),
        (0.2, 0, 0.1),
        _legs(_HOME, _BEHIND._replace(pitch=0.8, kneels=0.0)),
        _hands(_ON_THIGH, _BALANCING),
    ),
    _ONE_KNEE,
)
_BOTH_KNEES = Key(0.35, (0, 0.2, 0.47), (0.2, 0, 0), (0.15, 0, 0), _legs(_BEHIND), _hands(_HANGING))
_TO_BOTH_KNEES = (
    *_TO_ONE_KNEE,
    _ONE_KNEE._replace(
        seconds=0.3, hips=(-0.07, 0.22, 0.47), legs=_legs(_HOME._replace(pitch=0.4), _BEHIND)
    ),
    Key(
        0.35,
        (-0.09, 0.22, 0.47),
        (0.25, -0.12, 0),
        (0.15, 0.06, 0),
        _legs(Leg((0.16, 0.48, 0), (0.15, -1, -0.5), 1.1, lift=0.02), _BEHIND),
        _hands(_HANGING),
    ),
    _BOTH_KNEES,
)
KNEELING = {
    "ONE_KNEE": (
        *_TO_ONE_KNEE,
        _ONE_KNEE._replace(
            seconds=0.5, pelvis=(0.05, 0, 0), spine=(0.12, 0, 0), hands=_hands(_ON_KNEE, _HANGING)
        ),
    ),
    "BOTH_KNEES": (
        *_TO_BOTH_KNEES,
        _BOTH_KNEES._replace(seconds=0.4, pelvis=(0.05, 0, 0), spine=(0.03, 0, 0)),
    ),
    "ON_HEELS": (
        *_TO_BOTH_KNEES,
        _BOTH_KNEES._replace(hips=(0, 0.28, 0.46), pelvis=(0.35, 0, 0), legs=_legs(_FLAT)),
        Key(0.7, (0, 0.5, 0.31), (-0.05, 0, 0), (0.2, 0, 0), _legs(_FLAT), _hands(_ON_THIGH)),
    ),
}

# Sitting: a squat, a hand on the ground, and the hips let down between that and the feet.
_PROP = Hand(GROUND, (0.34, 0.39, 0.0), (0.9, -0.45, 0), elbow=(-0.1, 1, 0.2))
_BEHIND_HIPS = Hand(GROUND, (0.42, 0.88, 0.0), (0.9, 0.6, 0), elbow=(0, 1, 0.3), straight=True)
_KNEE_UP = _HOME._replace(knee=(0.3, -0.3, 1.0))
_OUT = Leg((0.17, -0.378, 0.0), (0.45, 0, 1), slack=1.0)
_BOWING = Key(0.5, (0, 0.1, 0.78), (0.45, 0, 0), (0.2, 0, 0), _legs(_HOME), _hands(_BALANCING))
_SEATED = Key(
    0.6,
    (0, SEAT, 0.1),
    (-0.42, 0, 0),
    (0.88, -0.12, 0),
    _legs(_KNEE_UP),
    _hands(_ON_KNEE, _PROP),
    sits=1.0,
)
_TO_GROUND = (
    _BOWING,
    Key(
        0.5,
        (-0.01, 0.2, 0.47),
        (0.42, 0, 0),
        (0.7, -0.1, -0.1),
        _legs(_SQUATTING._replace(pitch=0.05)),
        _hands(_ON_KNEE, _HANGING._replace(at=(0.14, 0.08, -0.56))),
    ),
    Key(
        0.45,
        (-0.05, 0.22, 0.22),
        (-0.05, -0.14, -0.1),
        (0.95, -0.42, -0.3),
        _legs(_SQUATTING._replace(pitch=0.1)),
        _hands(_BALANCING._replace(at=(0.05, -0.46, -0.22)), _PROP),
    ),
    _SEATED,
)


def _seated(
    bow: float, hunch: float, legs: tuple[Leg, Leg], hands: tuple[Hand, Hand], lean: float = 0.0
) -> Key:
    return Key(1.0, _SEATED.hips, (bow, 0, 0), (hunch, lean, 0), legs, hands, sits=1.0)


_CROSSED = Leg((-0.1, 0.16, 0.0), (1.0, -0.5, 0.5), slack=1.0)
SITTING = {
    "KNEES_UP": (*_TO_GROUND, _seated(-0.45, 0.85, _legs(_KNEE_UP), _hands(_OVER_KNEE))),
    "CROSS_LEGGED": (
        *_TO_GROUND,
        _seated(
            -0.3,
            0.55,
            _legs(_CROSSED, _CROSSED._replace(at=(-0.12, 0.04, 0.0))),
            _hands(_ON_KNEE._replace(at=(-0.06, -0.05, -0.36), palm=(1, 0.7, 0))),
        ),
    ),
    "LEGS_OUT": (*_TO_GROUND, _seated(-0.72, 0.42, _legs(_OUT), _hands(_BEHIND_HIPS))),
    "ONE_KNEE_UP": (
        *_TO_GROUND,
        _seated(
            -0.65,
            0.6,
            _legs(_KNEE_UP, _OUT),
            _hands(_ON_KNEE, _BEHIND_HIPS._replace(at=(0.5, 0.8, 0.0))),
            -0.15,
        ),
    ),
}
# On steps, the same people have this bow of the pelvis and of the spine, and these hands.
_ON_STEPS = {
    "KNEES_UP": (0.0, 0.7, _hands(_OVER_KNEE)),
    "CROSS_LEGGED": (-0.15, 0.35, _hands(_ON_KNEE)),
    "LEGS_OUT": (-0.2, 0.3, _hands(_ON_THIGH)),
    "ONE_KNEE_UP": (-0.08, 0.55, _hands(_OVER_KNEE, _ON_KNEE)),
}

# Lying: from sitting, back onto the elbows and down.
_BESIDE = Hand(GROUND, (0.31, 0.42, 0.0), (0.2, -1, 0), elbow=(0.3, 1, -0.3))
_ALONG = _BESIDE._replace(elbow=(1, 0.2, -0.7))
_ON_BELLY = Hand(INDEX["spine"], (0.06, -0.11, 0.0), (-1, 0, -0.3), (0, 1, 0), (1, 0.8, -0.2), True)
_UNDER_HEAD = Hand(
    INDEX["head"], (0.06, 0.07, 0.04), (-1, 0.4, -0.2), (-0.3, -1, 0), (1, -1.1, 0.3), True
)
_SUPINE = Key(
    0.7, _SEATED.hips, (-1.57, 0, 0), (0, 0, 0), _legs(_KNEE_UP), _hands(_ALONG), sits=1, lies=1
)
_TO_BACK = (
    _seated(-0.75, 0.6, _legs(_KNEE_UP), _hands(_BESIDE))._replace(seconds=0.5),
    _seated(-1.3, 0.7, _legs(_KNEE_UP), _hands(_BESIDE))._replace(seconds=0.6),
    _SUPINE,
)
_CURLED = Leg((-0.08, -0.1, 0.0), (-1.0, 0.0, 0.0), slack=1.0)
_IN_FRONT = Hand(
    UPPER_ARMS[0], (0.0, -0.34, -0.02), (-0.5, -1, 0.6), (-1, 0, 0), (0.7, 0, -1), True
)
_PILLOW = Hand(
    INDEX["head"], (-0.085, -0.03, 0.02), (0, 0.7, 0.7), (1, 0, 0), (-0.2, -1, -0.8), True
)
_ON_HIP = Hand(UPPER_LEGS[0], (0.075, -0.04, -0.2), (0, -0.3, -1), (-1, 0, 0), (1, 0.6, 0.6), True)
_ON_SIDE = _SUPINE._replace(
    seconds=0.8,
    hips=(-0.03, SEAT, 0.16),
    pelvis=(-1.57, 0, -1.45),
    spine=(0.35, 0, -0.05),
    legs=(_CURLED._replace(at=(-0.14, -0.08, 0), knee=(-1, 0, -0.2), lift=0.08), _CURLED),
    hands=(
        Hand(GROUND, (-0.46, 0.86, 0.0), (-0.6, 1, 0), elbow=(-0.1, -1, 0.3)),
        _PILLOW,
    ),
)
LYING = {
    "BACK": (
        _SUPINE._replace(
            seconds=1.1,
            legs=_legs(_OUT._replace(at=(0.13, -0.385, 0.0))),
            hands=_hands(_ON_BELLY, _ON_BELLY._replace(at=(0.07, -0.11, 0.1), fingers=(-1, 0, 0))),
        ),
    ),
    "HANDS_UNDER_HEAD": (
        _SUPINE._replace(seconds=0.55, hands=_hands(_IN_FRONT)),
        _SUPINE._replace(seconds=0.9, legs=_legs(_KNEE_UP, _OUT), hands=_hands(_UNDER_HEAD)),
    ),
    "KNEES_UP": (_SUPINE._replace(seconds=0.8, hands=_hands(_ON_BELLY, _ALONG)),),
    "SIDE": (
        _SUPINE._replace(
            pelvis=(-1.57, 0, -0.5),
            spine=(0.1, 0, 0),
            legs=(
                _KNEE_UP._replace(knee=(-0.4, -0.3, 1)),
                other_leg(_KNEE_UP._replace(knee=(1, -0.2, 0.8))),
            ),
            hands=_hands(_IN_FRONT),
        ),
        _ON_SIDE,
    ),
}
WAYS = {"KNEEL": KNEELING, "SIT_ON_GROUND": SITTING, "LIE_DOWN": LYING}


class Rest(NamedTuple):
    """A low posture as its action's parameters have it."""

    verb: str
    way: str
    flips: bool = False  # it favours the left
    behind: float = 0.0  # metres from the root to where the hips rest on a step or a bed
    above: float = 0.0  # metres up to that; 0 on the ground, however that slopes
    slope: float = 0.0  # by which the ground rises behind it
    moving: float = 0.0  # seconds to get down, and again to get up; 0 for the way's own

    @classmethod
    def of(cls, verb: str, settings: Mapping[str, Any]) -> "Rest":
        given = {name: settings[name] for name in cls._fields[2:] if name in settings}
        way = str(settings.get("way"))
        return cls(verb, way if way in WAYS[verb] else next(iter(WAYS[verb])), **given)

    def keys(self, size: float) -> tuple[Key, ...]:
        """For legs of this size. The first is standing."""
        return _keys(self.verb, self.way, self.flips, self.behind / size, self.above / size)

    def seconds(self, size: float) -> float:
        return self.moving or sum(key.seconds for key in self.keys(size))


@lru_cache(maxsize=256)
def _keys(verb: str, way: str, flips: bool, behind: float, above: float) -> tuple[Key, ...]:
    if verb == "KNEEL":
        keys = KNEELING[way]
    elif verb == "SIT_ON_GROUND":
        keys = _onto_step(way, behind, above) if above else SITTING[way]
    elif above:
        keys = _onto_bed(LYING[way], behind, above)
    else:
        keys = (*_TO_GROUND, *_TO_BACK, *LYING[way])
    return (_STANDING, *(map(flipped, keys) if flips else keys))


def _onto_seat(behind: float, above: float) -> tuple[Key, ...]:
    """The chest stays over the feet until the seat has the weight."""
    seated = Key(
        0.45,
        (0, behind, above + 0.09),
        (min(1.2 * above - 0.05, 0.45), 0, 0),
        (0.75, 0, 0),
        _legs(_SQUATTING),
        _hands(_ON_KNEE),
        sits=1.0,
    )
    if above < _LOW_STEP:
        hands = _hands(_ON_KNEE, _PROP._replace(at=(0.3, behind - 0.02, above)))
        hips = (-0.03, 0.5 * behind, above + 0.16)
        leaning = _TO_GROUND[2]._replace(hips=hips, pelvis=(0.15, -0.15, -0.1), hands=hands)
        return (
            _BOWING,
            leaning._replace(seconds=0.8),
            seated._replace(pelvis=(-0.1, 0, 0), spine=(0.7, -0.15, 0), hands=hands),
        )
    hips = (0, min(0.7 * behind, 0.28), min(above + 0.2, 0.76))
    over = Key(0.55, hips, (0.6, 0, 0), (0.55, 0, 0), _legs(_SQUATTING), _hands(_ON_KNEE))
    return _BOWING._replace(hips=(0, 0.1, 0.82), hands=_hands(_ON_THIGH)), over, seated


def _onto_step(way: str, behind: float, above: float) -> tuple[Key, ...]:
    keys, (bow, hunch, hands) = _onto_seat(behind, above), _ON_STEPS[way]
    bow -= 1.5 * max(0.3 - above, 0)  # High knees tip the pelvis back.
    spine = (hunch + max(0.3 - above, 0), 0, 0)
    return *keys, keys[-1]._replace(seconds=0.6, pelvis=(bow, 0, 0), spine=spine, hands=hands)


def _onto_bed(last: tuple[Key, ...], behind: float, above: float) -> tuple[Key, ...]:
    """It sits on the edge, leans on a hand and swings its legs up, to lie with its head right."""
    edge = min(behind, 0.42)
    keys = _onto_seat(edge, above)
    hands = _hands(_ON_THIGH, _PROP._replace(at=(0.36, edge + 0.06, above)))
    raised = Leg((0.2, -0.08, 0), (0.2, -0.4, 1), lift=above - 0.04, slack=1.0)
    leaning = keys[-1]._replace(
        seconds=0.5, pelvis=(-0.25, 0, 0), spine=(0.3, -0.2, 0), hands=hands
    )
    swinging = Key(
        0.6,
        (0, (edge + behind) / 2, above + 0.1),
        (-0.65, -0.1, 0),
        (0.5, -0.1, 0),
        (
            raised._replace(at=(0.45, 0.1, 0), knee=(0.4, -0.2, 1), lift=above + 0.12),
            raised._replace(at=(0.25, -0.04, 0), lift=above + 0.03),
        ),
        hands,
        yaw=0.75,
        sits=1.0,
    )
    first = _TO_BACK[0]._replace(seconds=0.7)
    # The left may be a sofa's back, and there is no ground in front.
    near = {_BESIDE: _ON_THIGH, _ALONG: _ON_BELLY, _ON_SIDE.hands[0]: _ON_HIP}
    lying = (
        key._replace(hands=(near.get(key.hands[0], key.hands[0]), key.hands[1]))
        for key in (first, *_TO_BACK[1:], *last)
    )
    along = (moved(k, (0, SEAT, 0), (0, behind, above), 1.571) for k in lying)
    return *keys, leaning, swinging, *along
