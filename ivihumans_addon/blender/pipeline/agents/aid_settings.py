"""An agent's aid, or a crowd's shares of each, and the author's own objects for them."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from ....core.world.aids import HIGHEST_STEP, AidKind
from ...base.changes import note_scenery_change
from ...base.properties import settings_of
from ...base.properties.declaring import choice, number, shown_in_scene_units
from ...base.stamps import BAKED

_TOOLTIPS = {
    AidKind.SUITCASE: "Pulls a suitcase",
    AidKind.PRAM: "Pushes a pram",
    AidKind.TROLLEY: "Pushes a shopping trolley",
    AidKind.CANE: "Walks with a cane",
    AidKind.WHEELCHAIR: "Goes in a wheelchair",
}


def _share(name: str, does: str) -> Any:
    return number(
        name, f"The share of the crowd's adults who {does}", 0.0, 0.0, 1.0, subtype="FACTOR"
    )


def _is_the_authors(_settings: Any, obj: Any) -> bool:
    return settings_of(obj).kind == "NONE" and BAKED not in obj


def _own(noun: str) -> Any:
    return PointerProperty(
        name="Object",
        description=f"Your own {noun}, with its children, at true size, in place of the generated",
        type=bpy.types.Object,
        poll=_is_the_authors,
        update=note_scenery_change,
    )


@shown_in_scene_units(highest_step="LENGTH")
class AidSettings(bpy.types.PropertyGroup):
    kind: choice(
        "Aid",
        "What an agent pulls, pushes, leans on or rides in",
        "NONE",
        ("NONE", "None", "Walks with nothing", 0),
        *((kind.name, kind.name.title(), tip, int(kind)) for kind, tip in _TOOLTIPS.items()),
    )
    suitcases: _share("Suitcases", "pull a suitcase")
    prams: _share("Prams", "push a pram")
    trolleys: _share("Trolleys", "push a shopping trolley")
    canes: _share("Canes", "walk with a cane. They are the oldest")
    wheelchairs: _share("Wheelchairs", "go in a wheelchair")
    suitcase_object: _own("suitcase")
    pram_object: _own("pram")
    trolley_object: _own("trolley")
    cane_object: _own("cane")
    wheelchair_object: _own("wheelchair")
    front: choice(
        "Front",
        "The axis of your own objects that leads as they move",
        "-Y",
        *((axis, axis, f"Its own {axis}", k) for k, axis in enumerate(("-Y", "+X", "+Y", "-X"))),
    )
    hand: choice(
        "Hand",
        "The hand for a suitcase or a cane",
        "LEFT",
        ("LEFT", "Left", "Leaves the right hand free to take things and shake hands", 0),
        ("RIGHT", "Right", "The right hand", 1),
    )
    highest_step: number(
        "Highest Step",
        "Wheels cross a sill or a kerb up to this high. Keep it under the rise of any stairs",
        HIGHEST_STEP,
        0.02,
        0.16,
    )


def aid_settings(obj: Any) -> Any:
    return obj.ivihumans_aids


def shares_in(obj: Any) -> dict[AidKind, float]:
    """Of an agent or a crowd: each aid that some of its people have."""
    settings = aid_settings(obj)
    if settings_of(obj).kind != "CROWD":
        return {} if settings.kind == "NONE" else {AidKind[settings.kind]: 1.0}
    shares = {kind: getattr(settings, f"{kind.name.lower()}s") for kind in AidKind}
    return {kind: share for kind, share in shares.items() if share > 0}


def own_object(obj: Any, kind: AidKind) -> Any:
    return getattr(aid_settings(obj), f"{kind.name.lower()}_object")


POINTERS = ((bpy.types.Object, "ivihumans_aids", AidSettings),)
