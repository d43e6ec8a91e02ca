"""What a reaction stores of the deed that sets it off: someone waves, says or holds something."""

from typing import Any

from bpy.props import StringProperty

from ....core.actions.appearance import phrase_of, shows
from ....core.actions.registry import verbs
from ....core.perception.observing import third_person
from ....core.world.deeds import Deed
from ....core.world.signs import HOLDING
from ...base.properties.declaring import choice, switch

# By identifier: a label, what someone is said to do, a tooltip, and the stored number.
DEEDS = {
    HOLDING: ("Hold", "holds", "Someone is seen with a thing in the hand", 0),
    **{
        verb.name: (verb.label, third_person(phrase_of(verb)), verb.tooltip, verb.number)
        for verb in verbs().values()
        if shows(verb)
    },
}


class DeedFields:
    someone: choice(
        *("Someone", "What another person is seen or heard to do", "WAVE"),
        *((name, label, tip, number) for name, (label, _, tip, number) in DEEDS.items()),
    )
    at_me: switch("At Me", "Only if it is aimed at the agent, or said to it")
    matching: StringProperty(
        name="Matching",
        description="Words that the line must have, or the name of the thing or person that it is "
        "done with or to. Empty for any",
    )
    to_target: switch(
        "To Target",
        "React to what is pointed at or held, once that is seen, and not to the person",
    )


def read_deed(stored: Any) -> Deed:
    at_me, matching = stored.at_me and stored.someone != HOLDING, stored.matching.strip()
    words = ("someone", DEEDS.get(stored.someone, ("", "acts"))[1], matching and f'"{matching}"')
    name = " ".join(filter(None, (*words, "at me" * at_me)))
    return Deed(name, stored.someone, at_me, matching, stored.to_target)
