"""Get the body for a look from the provider of its kind."""

from ....core.cast.generated.provider import generated_model
from ....core.cast.look import Kind, Look
from ....core.cast.makehuman.assembly import build_person
from ....core.cast.model import BodyModel
from ..agents.people_packs import library_of


def model_of(look: Look) -> BodyModel:
    """At the look's level of detail."""
    if look.kind == Kind.REALISTIC:
        return build_person(library_of(look.packs), look)
    return generated_model(look)
