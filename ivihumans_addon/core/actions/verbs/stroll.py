"""Visit key locations in any order. Only a crowd does so, as a bulk action."""

from math import inf

from ..verb import Verb

VERB = Verb(
    "STROLL",
    "Stroll",
    "Visit the route's key locations in any order; with no route, all of the scene's",
    seconds=inf,
    listed=False,
    doing="strolling",
)
