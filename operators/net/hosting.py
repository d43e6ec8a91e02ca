"""Starting the server, and the host's say over its clients."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.features.net.avatars import add_avatar
from ...ivihumans_addon.blender.features.net.hosting import LOOPBACK, Hosting, current_hosting
from ...ivihumans_addon.blender.features.net.joining import current_visit
from ...ivihumans_addon.blender.features.net.recovering import recover_take, unfinished
from ...ivihumans_addon.blender.features.net.settings import net_settings
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Command
from ..pointing import PersonCommand
from ..waiting import after_compiling

_EVERY_INTERFACE = "0.0.0.0"
CONTROL_ITEMS = (
    ("autonomous", "Autonomous", "The agent follows its own mind, and the client only perceives"),
    ("guided", "Guided", "The client sets the agent tasks"),
    ("direct", "Direct", "The client may pose the agent's body too"),
)


class IVIHUMANS_OT_add_avatar(PersonCommand):
    """Click on a floor where a guest is to come in. Drag to turn them"""

    bl_idname = "ivihumans.add_avatar"
    bl_label = "Add Avatar"
    prompts = ("Click on a floor where a guest is to come in; drag to turn them",)

    def run(self, context: bpy.types.Context) -> None:
        select_only(context, add_avatar(None, self.location, self.heading))


@after_compiling
class IVIHUMANS_OT_host_world(Command):
    """Simulate, and let other Blenders and programs join in. Finishing the run stops the server"""

    bl_idname = "ivihumans.host_world"
    bl_label = "Serve"
    bl_options = set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("A simulation is running, or you are a guest")
        return not (live_run() or current_visit())

    def run(self, context: bpy.types.Context) -> None:
        if bpy.app.background:
            raise AuthoringError("This needs a window. A script calls api.serve.")
        settings = net_settings(context.scene)
        names = ("port", "lockstep", "wait_for", "patience", "most_clients")
        interface = _EVERY_INTERFACE if net_settings(context.window_manager).is_public else LOOPBACK
        hosting = Hosting(interface=interface, **{name: getattr(settings, name) for name in names})
        simulate: Any = getattr(bpy.ops, "ivihumans").simulate  # noqa: B009
        with hosting.starting():
            try:
                simulate("INVOKE_DEFAULT", True, seconds=settings.seconds)
            except RuntimeError as error:
                raise AuthoringError(str(error).removeprefix("Error: ").strip()) from error


class _HostCommand(Command):
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_hosting() is not None

    @property
    def hosting(self) -> Hosting:
        hosting = current_hosting()
        assert hosting, "it has been polled"
        return hosting


class IVIHUMANS_OT_copy_invitation(_HostCommand):
    """Copy the address and the token, to send to a guest. Whoever has them can join"""

    bl_idname = "ivihumans.copy_invitation"
    bl_label = "Copy Invitation"

    def run(self, context: bpy.types.Context) -> str:
        server = self.hosting.server
        context.window_manager.clipboard = f"{server.address} {server.token}"
        return "Copied the address and the token."


class IVIHUMANS_OT_set_client_control(_HostCommand):
    """Choose how much say this client has over its agent"""

    bl_idname = "ivihumans.set_client_control"
    bl_label = "Control"

    client: StringProperty(name="Client", description="Its name")
    control: EnumProperty(name="Control", description="Who moves the agent", items=CONTROL_ITEMS)

    def run(self, context: bpy.types.Context) -> None:
        self.hosting.host.set_control(self.client, self.control)


class IVIHUMANS_OT_drop_client(_HostCommand):
    """Disconnect this client. Its agent goes back to its own mind"""

    bl_idname = "ivihumans.drop_client"
    bl_label = "Drop Client"

    client: StringProperty(name="Client", description="Its name")

    def run(self, context: bpy.types.Context) -> None:
        self.hosting.host.drop(self.client)


class _UnfinishedCommand(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live_run() is None and unfinished(context.scene) is not None


@after_compiling
class IVIHUMANS_OT_recover_take(_UnfinishedCommand):
    """Make a take of what was recorded before the server was cancelled or died"""

    bl_idname = "ivihumans.recover_take"
    bl_label = "Recover Take"

    def run(self, context: bpy.types.Context) -> str:
        return f"Recovered a take of {recover_take().seconds:.1f} s. Save the file to keep it."


class IVIHUMANS_OT_discard_unfinished_take(_UnfinishedCommand):
    """Delete the recording of the unfinished run from the disk. A recovered take stays"""

    bl_idname = "ivihumans.discard_unfinished_take"
    bl_label = "Discard Unfinished Take"
    bl_options = set()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return context.window_manager.invoke_confirm(self, event)

    def run(self, context: bpy.types.Context) -> None:
        try:
            if file := unfinished(context.scene):
                file.unlink()
        except OSError as error:
            raise AuthoringError(f"Cannot delete '{error.filename}': {error.strerror}.") from error
