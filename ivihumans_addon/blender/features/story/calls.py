"""The calls of the story in `api`, and two more for other features."""

from .appending import append_fixed_scene, panel_scene_names  # noqa: F401
from .authoring import (
    check_story,
    screenplay,
    set_front,
    set_planning,
    set_screenplay,
    set_story,
    story_to_panels,
)
from .live import ask, move_on, open_questions, questions
from .telling import references_of, scenes_of, simulate_story

__all__ = [
    "ask",
    "check_story",
    "move_on",
    "open_questions",
    "questions",
    "references_of",
    "scenes_of",
    "screenplay",
    "set_front",
    "set_planning",
    "set_screenplay",
    "set_story",
    "simulate_story",
    "story_to_panels",
]
