"""Settings for hosting and avatars, and the connection details that are never saved."""

from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ....core.net.protocol import MOST_CLIENTS, PATIENCE, USUAL_ADDRESS, USUAL_PORT
from ....core.world.clock import LONGEST_RUN
from ...base.lifetimes import ADD_ON, Slot
from ...base.properties.declaring import number, switch
from .joining import current_visit

POINTER = "ivihumans_net"

# Outside Blender's data, so that no file, copy or undo step can hold it.
_token = ADD_ON.own(Slot[str](""))


class HostSettings(bpy.types.PropertyGroup):
    seconds: number(
        "Seconds",
        "Seconds after which the run ends, unless you finish it sooner",
        600.0,
        0.1,
        LONGEST_RUN,
        unit="TIME_ABSOLUTE",
    )
    port: number("Port", "Where the server listens. 0 is any that is free", USUAL_PORT, 0, 65535)
    lockstep: switch(
        "Lockstep", "Wait for each remote mind's answer, so that the same minds give the same take"
    )
    wait_for: number(
        "Wait For",
        "Clients that must have an agent, or be watching, before time starts",
        0,
        0,
        MOST_CLIENTS,
    )
    patience: number(
        "Patience",
        "Seconds for which a client may be silent, or think, before it is dropped",
        PATIENCE,
        0.1,
        3600.0,
        unit="TIME_ABSOLUTE",
    )
    most_clients: number("Most Clients", "More are turned away", MOST_CLIENTS, 1, MOST_CLIENTS)


class AvatarSettings(bpy.types.PropertyGroup):
    avatar: switch("Avatar", "Keep this agent out of the scene until someone joins as it")


def _set_token(_self: Any, token: str) -> None:
    _token.value = token.strip()


def _apply_radius(self: Any, _context: Any) -> None:
    if visit := current_visit():
        visit.watch(self.radius)


class SessionSettings(bpy.types.PropertyGroup):
    """A file that someone else made cannot choose these."""

    is_public: switch(
        "Other Computers",
        "Listen on every network that this computer is on. Nothing is encrypted, so trust them",
    )
    address: StringProperty(
        name="Address", description="As the host's panel shows it", default=USUAL_ADDRESS
    )
    token: StringProperty(
        name="Token",
        description="The host's secret. It is never saved",
        subtype="PASSWORD",
        get=lambda _self: _token.value,
        set=_set_token,
    )
    nickname: StringProperty(name="Name", description="What the others know you by", maxlen=60)
    agent: StringProperty(
        name="Agent", description="The host's agent to play. Leave it empty for a free avatar"
    )
    radius: IntProperty(
        name="Range (m)",
        description="Metres round your avatar within which you see people and moves. 0: no limit",
        min=0,
        max=100_000,
        update=_apply_radius,
    )
    line: StringProperty(name="Line", description="What your avatar is to say", maxlen=1000)


def net_settings(owner: Any) -> Any:
    return getattr(owner, POINTER)


POINTERS = (
    (bpy.types.Object, POINTER, AvatarSettings),
    (bpy.types.Scene, POINTER, HostSettings),
    (bpy.types.WindowManager, POINTER, SessionSettings),
)
