"""The commands `packs list`, `get`, `install` and `remove`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ...core.packs.kinds import kinds
from ...core.packs.pack import Pack, megabytes
from ..arguments import add_command, add_family
from ..console import Meter, say
from ..session import start_blender


def declare(commands: Any) -> None:
    family = add_family(commands, "packs", "ACTION", "Get, list and remove outside assets")
    listing = add_command(family, "list", _list, "Show each pack, with its size and licence")
    get = add_command(family, "get", _get, "Download the missing packs from their makers")
    install = add_command(family, "install", _install, "Install packs from zips")
    install.add_argument("zips", type=Path, nargs="+", metavar="FILE.zip")
    remove = add_command(family, "remove", _remove, "Delete a pack")
    remove.add_argument("name", metavar="NAME")
    for command in (listing, get, install, remove):
        command.add_argument("--kind", choices=kinds(), default="people", help="what packs hold")


def _described(pack: Pack) -> str:
    size = f", {megabytes(pack.size)}" if pack.size else ""
    where = f"in {pack.folder}" if pack.folder else f"missing, from {pack.addresses[0]}"
    terms = f"Licence: {pack.licence}. Credit: {pack.credit}"
    return f"{pack.name}: {pack.title}{size}. {terms}\n  {where}"


def _api() -> Any:
    start_blender(None)
    from ... import api

    return api


def _list(options: Namespace) -> None:
    api = _api()
    for pack in (*api.packs(options.kind), *api.missing_packs(options.kind)):
        print(_described(pack))


def _get(options: Namespace) -> None:
    api = _api()
    import bpy

    bpy.context.preferences.system.use_online_access = True  # Asking for it is the consent.
    for pack in api.missing_packs(options.kind):
        say(_described(pack))
    api.get_packs(options.kind, progress=Meter("Downloading"))
    say(f"The {options.kind} are installed")


def _install(options: Namespace) -> None:
    api = _api()
    for path in options.zips:
        pack = api.install_pack(path.absolute(), progress=Meter(path.name), kind=options.kind)
        say(_described(pack))
    for pack in api.missing_packs(options.kind):
        say(_described(pack))


def _remove(options: Namespace) -> None:
    _api().uninstall_pack(options.name, options.kind)
