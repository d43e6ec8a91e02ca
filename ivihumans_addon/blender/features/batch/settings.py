"""A scene's batch settings, and the command that runs the batch."""

import math
import os
import shlex
from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ....core.problems import AuthoringError
from ...base.properties.declaring import BLEND_RELATIVE, active_index, number, switch
from ...pipeline.render.settings import movie_path, render_settings
from .variations import Variation, read_variation

MOST_TAKES = 1000  # in one batch


class StoredVariation(bpy.types.PropertyGroup):
    """`name` is the setting's."""

    tried: StringProperty(
        name="Values",
        description="The values to try, with commas between them: in metres, seconds and degrees",
    )


class BatchSettings(bpy.types.PropertyGroup):
    first_seed: number("First Seed", "The seeds count up from this one", 1, 0, 2**30)
    seeds: number("Seeds", "How many seeds to try, with each of the values", 8, 1, MOST_TAKES)
    variations: CollectionProperty(type=StoredVariation)
    active_variation: active_index("Setting")
    stills: number("Stills", "Pictures of each take on the contact sheet", 3, 0, 12)
    folder: StringProperty(
        name="Folder",
        description="Where the takes, the table and the contact sheet go. If empty, into a folder "
        "beside the .blend file",
        subtype="DIR_PATH",
        options=BLEND_RELATIVE,
    )
    scheduler: StringProperty(
        name="Scheduler",
        description="The address of a Dask cluster, such as tcp://farm:8786. If empty, the work is "
        "done where the command is given",
    )
    shared_disk: switch(
        "Shared Disk", "The cluster sees linked files, textures and sounds at the same paths"
    )
    take: number("Take", "Its number on the contact sheet and in the table", 1, 1, 999_999)


POINTERS = ((bpy.types.Scene, "ivihumans_batch", BatchSettings),)


def batch_settings(scene: bpy.types.Scene) -> Any:
    return scene.ivihumans_batch  # pyright: ignore[reportAttributeAccessIssue]


def batch_folder(scene: bpy.types.Scene) -> Path:
    if text := batch_settings(scene).folder:
        return Path(os.path.normpath(bpy.path.abspath(text))).expanduser()
    return _saved_file().with_name(f"{_saved_file().stem}-batch")


def unfinished_path(folder: Path) -> Path:
    """The orders of a batch that the panel has started, until all are carried out."""
    return folder / "takes" / "unfinished.json"


def check_take_count(count: int) -> None:
    if count > MOST_TAKES:
        raise AuthoringError(
            f"That makes {count:,} takes, and a batch has at most {MOST_TAKES:,}. "
            "Try fewer seeds or values."
        )


def chosen_variations(scene: bpy.types.Scene) -> list[Variation]:
    return [read_variation(each.name, each.tried) for each in batch_settings(scene).variations]


def simulate_command(scene: bpy.types.Scene) -> str:
    own = batch_settings(scene)
    words = ["simulate", str(_saved_file()), "--output", str(batch_folder(scene))]
    words += ["--seeds", f"{own.first_seed}-{own.first_seed + own.seeds - 1}"]
    check_take_count(own.seeds * math.prod(len(each.values) for each in chosen_variations(scene)))
    words += [f"--vary={each.name}={each.tried}" for each in own.variations]
    return _command(scene, [*words, "--stills", str(own.stills)])


def render_command(scene: bpy.types.Scene) -> str:
    movie = render_settings(scene)
    words = ["render", str(_saved_file()), "--output", str(movie_path(scene, movie.filepath))]
    return _command(scene, [*words, "--quality", movie.quality.lower()])


def _saved_file() -> Path:
    if not bpy.data.filepath:
        raise AuthoringError("A batch works on a saved file. Save this one first.")
    return Path(bpy.data.filepath)


def _command(scene: bpy.types.Scene, words: list[str]) -> str:
    own = batch_settings(scene)
    if scheduler := own.scheduler.strip():
        words = [*words, f"--scheduler={scheduler}", *["--shared-disk"] * own.shared_disk]
    if os.name != "nt":
        return shlex.join(["ivihumans", "batch", *words])
    # Within quotes, these are all that either of Windows' two shells would act on.
    if unsafe := next((word for word in words if set(word) & set('"%$`\n\u201c\u201d\u201e')), ""):
        raise AuthoringError(f"A Windows shell would misread '{unsafe}'. Rename what it names.")
    return "ivihumans batch " + " ".join(f'"{word}"' for word in words)
