"""The lists of the Story panels."""

from ...ivihumans_addon.blender.features.story.settings import list_owner
from ...ivihumans_addon.blender.features.story.unit_settings import active
from ..list_spec import ListSpec


def _story(noun: str, words: str) -> ListSpec:
    return ListSpec(
        words, lambda context: list_owner(context.scene, noun), f"{noun}s", f"active_{noun}"
    )


def _preconditions(unit: str) -> ListSpec:
    return ListSpec(
        "precondition",
        lambda context: active(list_owner(context.scene, unit), unit),
        "conditions",
        blank=True,
    )


LISTS = {
    "STORY_SCENES": _story("scene", "scene unit"),
    "STORY_CONVERSATIONS": _story("conversation", "conversation unit"),
    "STORY_LINES": _story("line", "line"),
    "STORY_LISTENERS": _story("listener", "listener, who follows the tour"),
    "STORY_HAZARDS": _story("hazard", "thing to keep away from"),
    "STORY_QUESTIONS": _story("question", "question that the viewer asks at a frame"),
    "SCENE_CONDITIONS": _preconditions("scene"),
    "CONVERSATION_CONDITIONS": _preconditions("conversation"),
}
