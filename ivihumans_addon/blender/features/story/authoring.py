"""Writing a story and setting it up, as `api` and the panels do."""

from dataclasses import fields
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.story.activation import PAPER, Planning
from ....core.story.mistakes import StoryError
from ....core.story.screenplay import write_screenplay
from ...base.arguments import check_ranges
from ...base.properties import settings_of
from ...base.versions import claim
from .reading import read_planning, read_play, require_lines
from .settings import CAMERAS, FRONTS, PlanningSettings, ShowingSettings, story_settings
from .storing import read_story, store_in_panels, story_in
from .text_blocks import text_of, with_plain_ends

PRESETS = {"DEFAULT": Planning(), "PAPER": PAPER}
_KEEP: Any = object()


def editable() -> Any:
    claim(bpy.context.scene)
    return story_settings(bpy.context.scene)


def set_screenplay(screenplay: str | bpy.types.Text) -> bpy.types.Text:
    """Tell this story. Its form is checked now, and its names when it is simulated."""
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


def set_story(*, viewer: bpy.types.Object | None = _KEEP, camera: str = _KEEP) -> None:
    """`viewer` is an agent, or None for the camera. `camera` is "OFF", "PAN" or "CUT"."""
    is_agent = isinstance(viewer, bpy.types.Object) and settings_of(viewer).kind == "AGENT"
    if not (is_agent or viewer is None or viewer is _KEEP):
        raise AuthoringError(f"The viewer is an agent, or None for the camera; not {viewer!r}.")
    if camera is not _KEEP and camera not in (item[0] for item in CAMERAS):
        raise AuthoringError(f"The automatic camera is OFF, PAN or CUT, not {camera!r}.")
    for name, value in (("viewer", viewer), ("camera", camera)):
        if value is not _KEEP:
            setattr(editable(), name, value)


def set_planning(preset: str | None = None, **settings: Any) -> None:
    """Start from "DEFAULT" or "PAPER" if given, then change these of Story > Planning."""
    values: dict[str, Any] = {}
    if preset is not None:
        if preset not in PRESETS:
            raise AuthoringError(f"The planning preset is DEFAULT or PAPER, not {preset!r}.")
        values = {f.name: getattr(PRESETS[preset], f.name) for f in fields(Planning)}
        values["breaks_ties"] = values.pop("tie_break") > 0
    known = {f.name for f in fields(Planning)} - {"tie_break"} | {"breaks_ties"}
    for name, value in settings.items():
        if name not in known:
            raise TypeError(f"set_planning() got an unexpected keyword argument {name!r}")
        if name in ("introduction", "detail"):
            if not isinstance(value, tuple | list) or len(value) != 4:
                raise AuthoringError(f"Planning: {name} must be four angles in radians.")
            for angle in value:
                check_ranges(PlanningSettings, "Planning", **{name: angle})
        elif name in ("enabled", "stages", "breaks_ties"):
            value = bool(value)
        else:
            check_ranges(PlanningSettings, "Planning", **{name: value})
            value = type(getattr(PRESETS["DEFAULT"], name))(value)
        values[name] = value
    for name, value in values.items():
        setattr(editable().planning, name, value)


def set_front(obj: bpy.types.Object, side: str = "-Y", spread: float | None = None) -> None:
    """Have speakers show an object from its own "-Y", "Y", "-X", "X" or "Z" side, or "ANY"."""
    if not isinstance(obj, bpy.types.Object):
        raise AuthoringError(f"Expected a Blender object, not {obj!r}.")
    if (key := str(side).replace("-", "MINUS_")) not in (*FRONTS, "ANY"):
        raise AuthoringError(f"The front of '{obj.name}' is -Y, Y, -X, X, Z or ANY, not {side!r}.")
    editable()
    if spread is not None:
        check_ranges(ShowingSettings, f"'{obj.name}'", spread=spread)
        story_settings(obj).spread = spread
    story_settings(obj).front = key
