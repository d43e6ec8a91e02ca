"""Check Blender's Allow Online Access before reaching another computer."""

import ipaddress

import bpy

from ....core.problems import AuthoringError


def require_access(host: str) -> None:
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    if not (is_loopback or bpy.app.online_access):
        raise AuthoringError(
            "Reaching other computers needs Allow Online Access, in Preferences > System > Network."
        )
