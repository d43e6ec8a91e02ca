"""What the rows of the Gestures and Speech lists share: following another, and a crowd's share."""

from bpy.props import IntProperty, PointerProperty
from bpy.types import Object

from .properties import declaring
from .properties.declaring import seconds_property
from .timing import Timed


class Scheduled(Timed):
    """It starts at its frame, unless it follows a row that is still there."""

    # Unique among the gestures and lines of its agent. It is 0 until another row follows it.
    number: IntProperty(options={"HIDDEN"})
    after_number: IntProperty(options={"HIDDEN"})
    after_agent: PointerProperty(type=Object, options={"HIDDEN"})  # none for its own
    wait: seconds_property("Wait", "From the end of what it follows until it starts", 0.0)
    share: declaring.number("Share", "How many of a crowd join in", 1.0, 0.0, 1.0, subtype="FACTOR")
