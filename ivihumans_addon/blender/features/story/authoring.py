"""Writing a story and setting it up, as `api` and the panels do."""

from dataclasses import fields
from typing import Any, Literal, TypedDict, Unpack

import bpy

from ....core.problems import AuthoringError
from ....core.story.activation import PAPER, Planning
from ....core.story.mistakes import StoryError
from ....core.story.screenplay import write_screenplay
from ...base.arguments import assign, check_options, check_ranges
from ...base.keywords import stores
from ...base.properties import settings_of
from ...base.versions import claim
from .reading import read_planning, read_play, require_lines
from .settings import FRONTS, PlanningSettings, ShowingSettings, StorySettings, story_settings
from .storing import read_story, store_in_panels, story_in
from .text_blocks import text_of, with_plain_ends

PRESETS = {"DEFAULT": Planning(), "PAPER": PAPER}


class StoryKeywords(TypedDict, total=False):
    viewer: bpy.types.Object | None
    camera: Literal["OFF", "PAN", "CUT"]


class PlanningKeywords(TypedDict, total=False):
    enabled: bool
    introduction: tuple[float, float, float, float]
    detail: tuple[float, float, float, float]
    easy_walk: float
    longest_walk: float
    alpha: float
    decay: float
    look_ahead: int
    candidates: int
    stand_off: float
    least_radius: float
    breaks_ties: bool
    stages: bool


def editable() -> Any:
    claim(bpy.context.scene)
    return story_settings(bpy.context.scene)


def set_screenplay(screenplay: str | bpy.types.Text) -> bpy.types.Text:
    """Tell this `screenplay`, and return its text block.

    Its form is checked now, and its names when it is simulated.
    """
    if not isinstance(screenplay, str | bpy.types.Text):
        raise AuthoringError(f"A screenplay is text or a text block, not {screenplay!r}.")
    story_in(bpy.context.scene, screenplay if isinstance(screenplay, str) else text_of(screenplay))
    settings = editable()
    if isinstance(screenplay, str):
        # Always a new block: the old one may be all that is left of an author's work.
        block = bpy.data.texts.new("Screenplay")
        block.from_string(with_plain_ends(screenplay))
        block.cursor_set(0)
        screenplay = block
    settings.screenplay, settings.source = screenplay, "SCREENPLAY"
    return screenplay


def screenplay() -> str:
    """The story as a screenplay, whether it was written as one or in the panels."""
    return write_screenplay(read_story(bpy.context.scene))


def story_to_panels() -> None:
    """Copy the screenplay into the panels, in place of what they held, and tell it from there."""
    editable()
    store_in_panels(bpy.context.scene, read_play(bpy.context.scene).story)


def check_story() -> list[str]:
    """The story's mistakes, up to 20, each with its line and a suggestion."""
    try:
        require_lines(read_play(bpy.context.scene))
        read_planning(bpy.context.scene)
    except StoryError as error:
        return error.mistakes
    except AuthoringError as error:
        return [str(error)]
    return []


@stores(StorySettings)
def set_story(**settings: Unpack[StoryKeywords]) -> None:
    """Choose who is spoken to, and the shots. With None as `viewer` it is the camera."""
    viewer = settings.get("viewer")
    is_agent = isinstance(viewer, bpy.types.Object) and settings_of(viewer).kind == "AGENT"
    if not (is_agent or viewer is None):
        raise AuthoringError(f"The viewer is an agent, or None for the camera; not {viewer!r}.")
    checked = check_options(StorySettings, "Story of", bpy.context.scene.name.strip(), settings)
    assign(editable(), checked)


@stores(PlanningSettings)
def set_planning(
    preset: Literal["DEFAULT", "PAPER"] | None = None, **settings: Unpack[PlanningKeywords]
) -> None:
    """Change how speakers choose where to stand, starting from a `preset` if one is given."""
    values: dict[str, Any] = {}
    if preset is not None:
        if preset not in PRESETS:
            raise AuthoringError(f"The planning preset is DEFAULT or PAPER, not {preset!r}.")
        values = {f.name: getattr(PRESETS[preset], f.name) for f in fields(Planning)}
        values["breaks_ties"] = values.pop("tie_break") > 0
    values |= check_options(PlanningSettings, "Story", "Planning", settings)
    assign(editable().planning, values)


@stores(ShowingSettings)
def set_front(
    obj: bpy.types.Object,
    side: Literal["-Y", "Y", "-X", "X", "Z", "ANY"] = "-Y",
    spread: float | None = None,
) -> None:
    """Have speakers show an object from one `side` of its own."""
    if not isinstance(obj, bpy.types.Object):
        raise AuthoringError(f"Expected a Blender object, not {obj!r}.")
    if (key := str(side).replace("-", "MINUS_")) not in (*FRONTS, "ANY"):
        raise AuthoringError(f"The front of '{obj.name}' is -Y, Y, -X, X, Z or ANY, not {side!r}.")
    editable()
    if spread is not None:
        check_ranges(ShowingSettings, f"'{obj.name}'", spread=spread)
        story_settings(obj).spread = spread
    story_settings(obj).front = key
