"""The plaza's crowd."""

import bpy

from ... import api
from .square import BASIN

PEOPLE = 2000  # with the juggler
PRE_ROLL = 12.0  # seconds, in which an audience begins to gather
_SITTING = 22


def populate(benches: list[bpy.types.Object]) -> None:
    api.set_pre_roll(PRE_ROLL)
    api.set_crowd_camera(keep_clear=3.0)
    for name in ("Busy", "Curious"):
        api.add_profile(name, senses=("SIGHT", "HEARING"), thoughts_per_second=2)
        # Rays aimed at what there is to notice do the work, so few need sweep the view.
        api.set_sense(name, "Sight", rays_per_second=60)
    api.add_reaction(
        "Curious", "WATCH", "performing", distance=12, chance=0.45, seconds=40, keep=3.6
    )
    api.make_smart(benches, "BENCH")
    sitters = api.populate("Resting", (0, 0, 0), _SITTING, width=2 * BASIN + 3, seated=1)
    api.set_profile(sitters, "Busy")
    api.populate(
        "Visitors",
        count=PEOPLE - _SITTING - 1,
        speed=1.2,
        couples=0.3,
        families=0.15,
        chatting=0.15,
        mix=[{"profile": "Curious"}, {"name": "Locals", "profile": "Busy", "share": 1}],
    )
