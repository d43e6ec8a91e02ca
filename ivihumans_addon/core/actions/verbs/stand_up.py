"""Get up from a seat."""

from ..tasks.seating import Rise
from ..verb import Verb

VERB = Verb("STAND_UP", "Stand Up", "Get up, if it is seated", task=Rise, doing="getting up")
