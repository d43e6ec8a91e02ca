"""Get the body for a look from the provider of its kind."""

from ....core.cast.generated.provider import generated_model
from ....core.cast.look import Look
from ....core.cast.model import BodyModel


def model_of(look: Look) -> BodyModel:
    """At the look's level of detail."""
    return generated_model(look)
