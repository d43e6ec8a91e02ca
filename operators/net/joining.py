"""Joining another Blender's world, and playing an avatar in it."""

from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty

from ...ivihumans_addon.blender.base.drawing import redraw_viewports
from ...ivihumans_addon.blender.base.window import show_status
from ...ivihumans_addon.blender.features.net.joining import Visit, current_visit, join
from ...ivihumans_addon.blender.features.net.settings import net_settings
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Command
from ..directing.steering import KEYS, Point, Steering
from .hosting import CONTROL_ITEMS


def _visit() -> Visit:
    visit = current_visit()
    assert visit, "the operator has been polled"
    return visit


class _GuestCommand(Command):
    """It changes nothing in the guest's own file."""

    bl_options = set()

    stores = False


class IVIHUMANS_OT_paste_invitation(_GuestCommand):
    """Fill in the address and the token from an invitation on the clipboard"""

    bl_idname = "ivihumans.paste_invitation"
    bl_label = "Paste Invitation"

    def run(self, context: bpy.types.Context) -> None:
        words = context.window_manager.clipboard.split(maxsplit=1)
        if len(words) != 2 or not words[0].startswith("ws://"):
            raise AuthoringError("The clipboard holds no invitation. Ask the host to copy one.")
        session = net_settings(context.window_manager)
        session.address, session.token = words


class IVIHUMANS_OT_join_world(_GuestCommand):
    """Enter the host's world. It appears in a scene of its own, and yours stays as it is"""

    bl_idname = "ivihumans.join_world"
    bl_label = "Join"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("A simulation is running, or you have joined already")
        return not (live_run() or current_visit())

    def run(self, context: bpy.types.Context) -> None:
        own = net_settings(context.window_manager)
        join(own.address, own.token, name=own.nickname, agent=own.agent, radius=own.radius)


class IVIHUMANS_OT_leave_world(_GuestCommand):
    """Disconnect, and go back to your own scene"""

    bl_idname = "ivihumans.leave_world"
    bl_label = "Leave"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_visit() is not None

    def run(self, context: bpy.types.Context) -> None:
        _visit().leave()


def _guides(operator: Any) -> bool:
    operator.poll_message_set("You need an agent, under guided or direct control")
    visit = current_visit()
    return bool(visit and visit.mirror and visit.client.control != "autonomous")


class IVIHUMANS_OT_set_own_control(_GuestCommand):
    """Play your agent, or leave it to its own mind for a while"""

    bl_idname = "ivihumans.set_own_control"
    bl_label = "Control"

    control: EnumProperty(name="Control", description="Who moves the agent", items=CONTROL_ITEMS)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool((visit := current_visit()) and visit.client.agent)

    def run(self, context: bpy.types.Context) -> None:
        _visit().client.send("control", control=self.control)


class _AvatarCommand(_GuestCommand):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _guides(cls)


class IVIHUMANS_OT_say_as_avatar(_AvatarCommand):
    """Have your avatar say the line, to whoever is in earshot"""

    bl_idname = "ivihumans.say_as_avatar"
    bl_label = "Say"

    def run(self, context: bpy.types.Context) -> None:
        session = net_settings(context.window_manager)
        if not session.line.strip():
            raise AuthoringError("Type a line first.")
        _visit().client.say(session.line)
        session.line = ""


class IVIHUMANS_OT_use_as_avatar(_AvatarCommand):
    """Have your avatar go to the active object, and do the first thing that it offers"""

    bl_idname = "ivihumans.use_as_avatar"
    bl_label = "Use Object"

    def run(self, context: bpy.types.Context) -> None:
        visit = _visit()
        if not (name := visit.mirror and visit.mirror.name_of(context.view_layer.objects.active)):
            raise AuthoringError("Select one of the host's objects first.")
        visit.client.use(name)


class IVIHUMANS_OT_walk_avatar(Steering):
    """Walk your avatar by keys or clicks, until you press Tab"""

    bl_idname = "ivihumans.walk_avatar"
    bl_label = "Walk"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _guides(cls)

    def run(self, context: bpy.types.Context) -> None:
        raise AuthoringError("This needs the keyboard. A script calls visit.client.walk.")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._visit = _visit()
        return self.begin(context, f"{KEYS}      Tab: stop walking")

    def order(self, verb: str, target: Point | None = None, speed: float | None = None) -> None:
        client = self._visit.client
        if verb not in ("GO_TO", "WALK"):
            client.act(verb, target)
        elif verb == "GO_TO":
            client.walk(target, speed=speed)
        elif target:
            client.walk(direction=target, speed=speed)
        else:
            client.stop()

    def feet(self) -> Array | None:
        client = self._visit.client
        if current_visit() is not self._visit or client.control == "autonomous":
            return None
        figure = client.world.agents.get(client.agent or "")
        return np.array(figure.position if figure else (np.nan,) * 3)

    def cancel(self, context: bpy.types.Context) -> None:
        super().cancel(context)
        if self._walking:
            self._visit.client.stop()
        show_status(context, None)
        redraw_viewports()
