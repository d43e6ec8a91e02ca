"""Which gestures and lines differ from those that the take was simulated with."""

import bpy

from ....core.behaviour.gestures.record import known_tags
from ....core.behaviour.gestures.timetable import is_gesture, verb_in
from ....core.take import Take
from ...base.units import take_timeline
from .rows import tagged_rows


def unseen_in(scene: bpy.types.Scene, take: Take) -> list[str]:
    """A sentence for each. It writes nothing, so drawing code may call it."""
    clock, (made, pending) = take_timeline(scene, take), known_tags(take)
    rows = {tag: row for tag, row in tagged_rows(scene, clock).items() if is_gesture(verb_in(tag))}
    new = [row for tag, row in rows.items() if tag not in made and tag not in pending]
    found = [f"{row.describe(clock)}: others have not yet seen it." for row in new]
    # One that was only moved or changed is told of as a new one.
    gone = sum(is_gesture(verb_in(tag)) for tag in made - rows.keys()) - len(new)
    if gone > 0:
        what = "a gesture or line" if gone == 1 else f"{gone} gestures or lines"
        found.append(f"Others still react to {what} that you have removed.")
    return found


def unseen_notice(scene: bpy.types.Scene, take: Take) -> str:
    """Empty if there are none."""
    if not (found := unseen_in(scene, take)):
        return ""
    more = f" The same goes for {len(found) - 1} more." * (len(found) > 1)
    return f"{found[0]}{more} A bake shows the change. Simulate again for others to react."
