"""Writing a screenplay, checking it, and marking up a line without typing the markup."""

import re
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...ivihumans_addon.blender.base.markers import markers
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.story.authoring import (
    check_story,
    screenplay,
    set_screenplay,
    story_to_panels,
)
from ...ivihumans_addon.blender.features.story.settings import list_owner, story_settings
from ...ivihumans_addon.blender.features.story.unit_settings import active
from ...ivihumans_addon.core.actions.registry import listed_verbs, verbs
from ...ivihumans_addon.core.actions.verb import Target
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.story.directions import written_direction
from ...ivihumans_addon.core.story.markup import with_reference
from ..base import Command

_TEMPLATE = """\
# A line is "Speaker: words". A row that begins with # is a note.
# [these words|Object] points at an object, and [these words|Object|detail] goes up close.
# {{wave}} and {{nod}} are gestures, and :) is a smile.
# Under "Scene:", "At: Key location" says where the scene begins.

Scene: Welcome
{speaker}: {{wave}} Hello, and welcome! :)

Question: Who are you? | name
    {speaker}: I am your guide.
"""


class IVIHUMANS_OT_new_screenplay(Command):
    """Start a screenplay in a new text block, with a short example, and show it"""

    bl_idname = "ivihumans.new_screenplay"
    bl_label = "New Screenplay"

    def run(self, context: bpy.types.Context) -> None:

        names = sorted(settings_of(obj).title for obj in markers(context.scene, "AGENT"))
        set_screenplay(_TEMPLATE.format(speaker=names[0] if names else "Guide"))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        edit: Any = getattr(bpy.ops, "ivihumans").edit_screenplay  # noqa: B009
        if (outcome := self.execute(context)) == {"FINISHED"} and edit.poll():
            edit()
        return outcome


class IVIHUMANS_OT_edit_screenplay(bpy.types.Operator):
    """Show the screenplay in a Text Editor"""

    bl_idname = "ivihumans.edit_screenplay"
    bl_label = "Edit Screenplay"

    line: IntProperty(name="Line", description="The one to go to, or 0", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("There is no screenplay")
        return bool(story_settings(context.scene).screenplay and context.area)

    def execute(self, context: Any) -> set[Any]:
        screens = (window.screen for window in context.window_manager.windows)
        editors = [a for screen in screens for a in screen.areas if a.type == "TEXT_EDITOR"]
        if not editors:
            before = set(context.screen.areas)
            if bpy.ops.screen.area_split(direction="VERTICAL", factor=0.4) != {"FINISHED"}:
                self.report({"ERROR"}, "There is no room here. Open a Text Editor yourself.")
                return {"CANCELLED"}
            editors = list(set(context.screen.areas) - before)
            editors[0].type = "TEXT_EDITOR"
            space = editors[0].spaces.active
            space.show_word_wrap, space.show_syntax_highlight = True, False
        space = editors[0].spaces.active
        space.text = text = story_settings(context.scene).screenplay
        if 0 < self.line <= len(text.lines):
            text.select_set(self.line - 1, 0, self.line - 1, -1)
            space.top = max(self.line - 6, 0)
        return {"FINISHED"}


class IVIHUMANS_OT_story_to_screenplay(Command):
    """Write what the panels hold into a new text block, and tell the story from there"""

    bl_idname = "ivihumans.story_to_screenplay"
    bl_label = "Write as Screenplay"

    def run(self, context: bpy.types.Context) -> str:

        return f"Wrote the text block '{set_screenplay(screenplay()).name}'."


class IVIHUMANS_OT_story_to_panels(Command):
    """Copy the screenplay into the panels, in place of what they hold, and go on there"""

    bl_idname = "ivihumans.story_to_panels"
    bl_label = "Story to Panels"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if not story_settings(context.scene).scenes:
            return self.execute(context)
        return context.window_manager.invoke_confirm(
            self, event, title="Replace the panels' story?"
        )

    def run(self, context: bpy.types.Context) -> None:

        story_to_panels()


class IVIHUMANS_OT_check_story(Command):
    """List the story's mistakes, each with its line and a suggestion"""

    bl_idname = "ivihumans.check_story"
    bl_label = "Check Story"
    bl_options = {"REGISTER"}

    def run(self, context: bpy.types.Context) -> str:

        mistakes, stored = check_story(), story_settings(context.scene).mistakes
        stored.clear()
        for mistake in mistakes:
            row, line = stored.add(), re.match(r"Line (\d+):", mistake)
            row.name, row.line = mistake, int(line[1]) if line else 0
        return f"The story has {len(mistakes) or 'no'} mistake{'s' * (len(mistakes) != 1)}."


def _object_names(self: Any, context: Any, typed: str) -> list[str]:
    names = (settings_of(obj).title for obj in context.scene.objects)
    return sorted(name for name in names if typed.casefold() in name.casefold())


class _OnLine(Command):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a line")
        return active(list_owner(context.scene, "line"), "line") is not None

    def line(self, context: bpy.types.Context) -> Any:
        return active(list_owner(context.scene, "line"), "line")


class IVIHUMANS_OT_refer_to_object(_OnLine):
    """Tie some of the line's words to an object, at which the speaker points while saying them"""

    bl_idname = "ivihumans.refer_to_object"
    bl_label = "Point At"

    target: StringProperty(name="Object", description="What is pointed at", search=_object_names)
    words: StringProperty(
        name="Words",
        description="Those in the line that mean the object. If empty, the whole line",
        options={"SKIP_SAVE"},
    )
    detail: BoolProperty(name="Detail", description="Go up close, as for explaining a detail")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if (obj := context.view_layer.objects.active) and obj != self.line(context).speaker:
            self.target = settings_of(obj).title
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: bpy.types.Context) -> None:

        if not self.target:
            raise AuthoringError("Choose the object to point at.")
        line = self.line(context)
        line.text = with_reference(line.text, self.words.strip(), self.target, self.detail)


class IVIHUMANS_OT_add_direction(_OnLine):
    """Begin the line with an action, a pause, a place or someone to say it to"""

    bl_idname = "ivihumans.add_direction"
    bl_label = "Add Direction"

    direction: EnumProperty(
        name="Direction",
        description="What to add",
        items=[
            ("pause", "Pause", "Wait before speaking", 2),
            ("to", "Say To", "Go up to an agent, and say it to them", 4),
            ("at", "Say At", "Say it at a key location", 5),
            *((v.name.lower(), v.label, v.tooltip, v.number) for v in listed_verbs()),
        ],
    )
    target: StringProperty(
        name="Name", description="Who, what or where", search=_object_names, options={"SKIP_SAVE"}
    )
    seconds: FloatProperty(name="Seconds", description="Of the pause", default=1.0, min=0, max=600)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if (verb := verbs().get(self.direction.upper())) and not verb.target & ~Target.DIRECTION:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "seconds" if self.direction == "pause" else "target")

    def run(self, context: bpy.types.Context) -> None:
        verb, name = verbs().get(self.direction.upper()), self.target
        if self.direction == "pause":
            name = f"{self.seconds:g}"
        elif not name and (verb is None or verb.needs_target):
            raise AuthoringError("Choose a name for the direction.")
        written = written_direction(verb, name) if verb else f"{self.direction} {name}"
        self.line(context).text = f"{{{written}}} {self.line(context).text}"
