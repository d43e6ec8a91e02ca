"""The calls of casts."""

import os
import warnings
from typing import Any, NamedTuple

import bpy

from ....core.problems import AuthoringError
from ...base.arguments import check_name, check_options
from ...base.keywords import stores
from ...base.listing import Field, Row, RowListing, store_given, store_settings, stored_row
from ...base.properties.rows import Rows
from ...base.units import unit_scale
from ...base.versions import claim, require_known
from ...pipeline.agents.finding import require_agent
from ...pipeline.rigs.assigning import armature_of, assign_cast
from ...pipeline.rigs.measures import CharacterSettings, character_settings, size_of
from ...pipeline.rigs.settings import MotionSettings, bake_settings
from .keeping import drop_entry
from .reading import Reading
from .ready_made import Offering, offered
from .settings import CastSettings, StoredCast, cast_settings

__all__ = [
    "add_cast",
    "casts",
    "characters",
    "offer_people",
    "read_cast",
    "set_cast",
    "set_share",
    "vary_copies",
]


class Character(NamedTuple):
    name: str
    file: str  # within the cast's folder
    rig: bpy.types.Object | None  # None for one that is left out
    height: float  # metres
    width: float
    note: str


def _stored(cast: Row | str) -> Any:
    require_known(bpy.context.scene)
    listed = cast_settings(bpy.context.scene).casts
    found = (
        stored_row(cast) if isinstance(cast, Row) else isinstance(cast, str) and listed.get(cast)
    )
    if not isinstance(found, StoredCast):
        known = f"Choose from: {', '.join(listed.keys())}." if listed else "Add one first."
        raise AuthoringError(f"There is no cast {cast!r}. {known}")
    return found


def _read(name: str, folder: str, largest_texture: int) -> None:
    Reading(bpy.context.scene, name, folder, largest_texture).wait()
    for entry in _stored(name).entries:
        if not entry.armature:
            warnings.warn(f"{entry.file} is left out. {entry.note}", stacklevel=3)


@stores(StoredCast)
def add_cast(name: str, folder: str | os.PathLike[str], largest_texture: int = 2048) -> Row:
    """Read a folder of characters into the file as a cast, and offer them in the Asset Browser.

    Each file that is left out is given as a warning, with the reason.
    """
    check_name(name)
    values = {"folder": _text(folder), "largest_texture": largest_texture}
    values = check_options(StoredCast, "Cast", name, values)
    if name in cast_settings(bpy.context.scene).casts:
        raise AuthoringError(f"There is another cast '{name}'. Choose a new name.")
    _read(name, **values)
    return casts.row(_stored(name))


def _text(folder: Any) -> Any:
    return os.fspath(folder) if isinstance(folder, os.PathLike) else folder


def read_cast(cast: Row | str) -> None:
    """Read the folder of a `cast` again. Only new and changed files take time."""
    stored = _stored(cast)
    _read(stored.name, stored.folder, stored.largest_texture)


def characters(cast: Row | str) -> list[Character]:
    """What was found in the folder of a `cast`, each as (name, file, rig, height, width, note).

    One that is left out has no `rig`, and its `note` says why.
    """
    scene, found = bpy.context.scene, []
    for entry in _stored(cast).entries:
        height, width = size_of(scene, rig) if (rig := entry.armature) else (0.0, 0.0)
        sizes = height * unit_scale(scene), width * unit_scale(scene)
        found.append(Character(entry.name, entry.file, rig, *sizes, entry.note))
    return found


@stores(MotionSettings)
def set_cast(agent: bpy.types.Object, cast: Row | str | bpy.types.Collection | None) -> None:
    """Draw an agent or a crowd from a `cast`, or from any collection of armatures.

    It takes the place of a Character Rig. None brings back the built-in human.
    """
    require_agent(agent)
    claim(bpy.context.scene)
    assign_cast(
        bake_settings(agent), _stored(cast).collection if isinstance(cast, Row | str) else cast
    )


@stores(CharacterSettings)
def set_share(rig: bpy.types.Object, share: float) -> None:
    """Have the character of a `rig` drawn from its cast more often, less often or never."""
    claim(bpy.context.scene)
    store_given(character_settings(armature_of(rig)), {"share": share}, "Character")


@stores(MotionSettings)
def vary_copies(
    agent: bpy.types.Object,
    vary: bool = True,
    *,
    recoloured: float | None = None,
    size_spread: float | None = None,
    own_room: bool | None = None,
) -> None:
    """Set how the copies of the characters of an agent or a crowd differ. None changes nothing."""
    values = {"vary": vary, "recoloured": recoloured, "size_spread": size_spread}
    store_given(bake_settings(require_agent(agent)), values | {"own_room": own_room}, "Agent")


@stores(CastSettings)
def offer_people(count: int = 12, seed: int = 0) -> list[bpy.types.Object]:
    """Put realistic people in the Asset Browser, in place of any there, and return the assets.

    The first time that one is dragged into a scene, the agent is the person in the picture.
    """
    store_given(cast_settings(bpy.context.scene), {"count": count, "seed": seed}, "Scene")
    Offering(count, seed).wait()
    return offered()


def remove_cast(cast: Any) -> None:
    """Those who were drawn from it become built-in people at the next bake."""
    settings, collection = cast_settings(cast.id_data), cast.collection
    sharers = (each for scene in bpy.data.scenes for each in cast_settings(scene).casts)
    if not collection or sum(each.collection == collection for each in sharers) == 1:
        for entry in cast.entries:
            drop_entry(cast, entry)
        bpy.data.batch_remove([collection] if collection else [])
    Rows(settings, "casts", "active_cast").remove(settings.casts[:].index(cast))


def _casts() -> Any:
    """The scene's casts. A change of the folder shows once it is read again."""
    return cast_settings(bpy.context.scene).casts


_FOLDER = Field(
    lambda cast: cast.folder, lambda cast, to: store_settings(cast, {"folder": _text(to)}, "Cast")
)
casts = RowListing(
    find=_casts,
    noun="cast",
    add=add_cast,
    fields={"folder": _FOLDER},
    remover=remove_cast,
    active="active_cast",
)
