"""Find the installed packs of outside assets. Each is a folder, STORE/KIND/NAME."""

import glob
import os
from pathlib import Path

import bpy

from ...core.packs.makehuman import MAKEHUMAN
from .user_folder import ROOT_PACKAGE, user_folder

VARIABLE = "IVIHUMANS_PACKS"
PEOPLE = MAKEHUMAN.name  # a kind


def shared_store() -> Path | None:
    """The studio's folder, from the preferences. A Python package has none."""
    add_on = bpy.context.preferences.addons.get(ROOT_PACKAGE)
    folder = getattr(add_on and add_on.preferences, "shared_folder", "")
    return Path(folder) if folder else None


def stores() -> list[Path]:
    """The user's own, then the studio's. The environment variable takes the place of both."""
    if only := os.environ.get(VARIABLE):
        return [Path(each).absolute() for each in only.split(os.pathsep)]
    return [each for each in (user_folder("packs"), shared_store()) if each]


def worker_variables() -> dict[str, str]:
    """What a second Blender needs to find the same packs, whatever its preferences."""
    return {VARIABLE: os.pathsep.join(map(str, stores()))}


def installed_folders(kind: str) -> list[Path]:
    """In the order of their names. A pack in the user's own store hides the studio's."""
    found = {
        Path(name).name: store / kind / name
        for store in reversed(stores())
        # Unlike `Path.glob`, it skips hidden names, and a share that is down.
        for name in glob.glob("*/", root_dir=store / kind)  # noqa: PTH207
    }
    return [found[name] for name in sorted(found)]
