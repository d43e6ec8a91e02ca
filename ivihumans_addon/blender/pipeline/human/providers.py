"""Get the body for a look from the provider of its kind."""

from ....core.cast.generated.provider import generated_model
from ....core.cast.look import Finish, Kind, Look
from ....core.cast.makehuman.assembly import build_person
from ....core.cast.model import BodyModel
from ..agents.people_packs import library_of
from .outer_faces import outer_faces


def model_of(look: Look) -> BodyModel:
    """At the look's level of detail."""
    if look.kind == Kind.REALISTIC:
        model = build_person(library_of(look.packs), look)
        return outer_faces(model) if look.finish == Finish.GHOST else model
    return generated_model(look)
