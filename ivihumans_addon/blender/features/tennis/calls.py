"""The calls of tennis in `api`."""

from .authoring import add_tennis, remove_tennis, set_tennis, tennis_score

__all__ = ["add_tennis", "remove_tennis", "set_tennis", "tennis_score"]
