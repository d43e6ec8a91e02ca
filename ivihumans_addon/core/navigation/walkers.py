"""The movement kernels' state for each agent."""

import numpy as np

# Modes. Those from STANDING on are people to be avoided. The last two are moved by someone else,
# who for PLACED also turns the head and counts the strides.
GONE, CARRIED, STANDING, WALKING, ACCOMPANYING, DRIVEN, ESCAPING, STEERED = range(8)
PARKED, PLACED = 8, 9
# Those in which it keeps to the ground, and can be given somewhere to go.
AFOOT = (STANDING, WALKING, ACCOMPANYING, DRIVEN)
# Signals, raised for one step.
QUIET, NEARING, DONE, LOST = range(4)

BEATS = 4  # steps between two decisions; each walker has its own beat
MOST_CONTACTS = 8
WARY = 100
USUAL_RADIUS = 0.2  # metres; distances between people are stated for it, and scaled


def _fields(kind: type, *names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names]


# What every step reads comes first, so that it shares cache lines.
WALKER_RECORD = np.dtype(
    [
        *_fields(
            np.int8,
            "mode",
            "signal",
            "beat",
            "keen",  # 1 to decide in the coming step, whatever its beat
            "swerving",  # 1 to want `swerve_x` and `swerve_y` in the coming step
            "deferring",  # 1 while it lets someone through a door first
            "contact_count",
            "ground",  # which of the surfaces for different heights has its `region`
            "climb",  # 1 on or near a stair that it goes up, -1 down, and otherwise 0
            "wary",  # up to WARY, of those who come the other way; under 0 while it presses on
            "discs",  # how many stand for its `Footprint`, or 0 if it has none
        ),
        *_fields(
            np.int32,
            "region",
            "leader",  # whom it accompanies, or -1
            "yields_to",  # for whom it makes way, or -1
        ),
        *_fields(
            np.float64,
            "onward",  # radians that it looks along; NaN for straight ahead
            "chosen_x",  # m/s, decided on with everyone else in mind
            "chosen_y",
            "want_x",  # unit direction
            "want_y",
            "want_speed",
            "course_x",  # unit direction of its way a little further on, which tells its stream
            "course_y",
            "veer",  # radians by which it would keep to the right of its way
            "bearing",  # radians that it turns to; NaN for any
            "twist",  # radians by which the torso is turned from that, to squeeze past
            "turn_rate",  # radians a second
            "impatience",  # seconds for which it has been held up, fading
            "stuck",  # seconds for which it has hardly moved, since its rank was drawn
            "stalled",  # the same, however long
            "rank",  # from 0 to 1; the lower of two who bar each other makes way
            "urge",  # the rank with which it asks for way, or 0
            "along",  # metres of trail behind it
            "door_in",  # how far along the next narrow stretch starts; infinite for none
        ),
        ("contacts", np.int32, (MOST_CONTACTS,)),  # whom it may touch before its next decision
        *_fields(
            np.int64,
            "id",
            "decided",  # the step of its last decision
            "cursor",  # the row of the trails at which its segment starts
            "last",  # the row of its trail's last point
        ),
        *_fields(
            np.float64,
            "pace",  # m/s, left alone
            "intent_x",  # m/s that it would want, were it alone
            "intent_y",
            "sight",  # metres within which it heeds people
            "crowding",  # persons/m² before it
            "foreseen",  # radians by which it veers to the right of a stream that is still far off
            "aside",  # 1 where it is on its own side of a street, and need veer no further
            "berth",  # metres more that it keeps from others, while any come the other way
            "left",  # metres of trail still to walk
            "near",  # NEARING is raised while less than this is left
            "reach",  # DONE is raised within this of the trail's end
            "leeway",  # or within this, as soon as it is held up
            "yielding",  # seconds for which it still makes way
            "straggle",  # metres by which its furthest companion is out of place
            "stair_left",  # `left` when it last had a rise ahead
            "keeps_right",  # seconds for which it still does, on a stair
            "claim",  # to a stair of one lane: the seconds that it has waited; infinite once on it
            "jammed",  # seconds for which those going other ways have kept it from getting on
            "held",  # seconds since it last got on
            "least_left",  # `left` when it last got on
            "waited",  # seconds for which that has been too far
            "scanned",  # how far along its trail it has looked for a door
            "door_out",
            "door_x",  # where the narrow stretch starts
            "door_y",
            "door_dx",  # the unit direction through it
            "door_dy",
            "door_wait",  # seconds for which it has waited there
            "spot_x",  # where it stands, or escapes to
            "spot_y",
            "facing",  # radians while standing; NaN for any
            "given_x",  # m/s, while it is driven or steered
            "given_y",
            "swerve_x",
            "swerve_y",
            "slot_ahead",  # metres from its leader
            "slot_left",
            "lag",  # metres from that place
            "middle_ahead",  # metres from the root to the middle of its footprint's line
            "middle_left",
            "half_ahead",  # and from there to one end
            "half_left",
        ),
    ],
    align=True,
)

# A trail is rows of float64: x, y, z, then these.
ALONG = 3  # metres from its start
LIMIT = 4  # m/s that bends and the end allow here
BRAKING = 1.3  # m/s²
