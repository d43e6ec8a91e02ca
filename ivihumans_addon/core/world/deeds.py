"""A reaction's trigger that is something another person does, says or holds."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Deed:
    name: str  # for the mind view: "someone waves at me"
    verb: str  # or `signs.HOLDING`
    at_me: bool = False
    matching: str = ""  # words that the line must have, or else the name of the target
    to_target: bool = False  # the reaction is to what it is aimed at, and not to who does it

    def matches(self, text: str) -> bool:
        """In any letter case. "help" is in "Help me!" but not in "helpful"."""
        wanted = " ".join(self.matching.casefold().split())
        # Scripts with no spaces between words have no such edges to look for.
        edged = rf"(?<![a-zà-ɏ\u0370-\u052f]){re.escape(wanted)}(?![a-zà-ɏ\u0370-\u052f])"
        return not wanted or bool(re.search(edged, " ".join(text.casefold().split())))
