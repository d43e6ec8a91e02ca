"""Read a batch's take files, each with the settings that made it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.take.validate import sound_take
from ....core.world.clock import LONGEST_RUN
from ....core.world.records import json_of, json_record
from ...base.properties import settings_of
from ...base.properties.rows import unused_name
from ...base.units import unit_scale
from ...base.versions import claim
from ...pipeline.agents.roster import casts, settle_ids
from ...pipeline.runs.choosing import keep_take, take_names
from ...pipeline.runs.takes import SOURCES, store_take
from .variations import apply_settings

TABLE = "takes.csv"

_SETTINGS = "batch/settings"  # a record of the take: each name and its value
_SOURCES = "batch/sources"  # another: what the take was made from, to tell when it is out of date
_LENGTHS = ("seconds", "scene_seconds")


def take_path(folder: Path, number: int) -> Path:
    return folder / "takes" / f"take-{number:03}.npz"


def sheet_path(folder: Path, page: int = 1) -> Path:
    return folder / ("contact-sheet.jpg" if page == 1 else f"contact-sheet-{page}.jpg")


def take_file(take: Take, settings: Mapping[str, str]) -> bytes:
    """Of the scene's active take."""
    holder = settings_of(bpy.context.scene).take
    sources = holder[SOURCES].to_dict() if holder and SOURCES in holder else {}
    notes = {_SETTINGS: json_record(settings), _SOURCES: json_record(sources)}
    return replace(take, records={**take.records, **notes}).to_bytes()


def load_take(path: str | os.PathLike[str]) -> Take:
    """Make a take from a batch the active one, and give the scene its seed and its settings.

    It is added to the scene's takes, all of which stay.
    """
    scene, path = bpy.context.scene, Path(bpy.path.abspath(os.fspath(path)))
    claim(scene)
    take, settings, sources = _read(path)
    if not any(np.isin(cast.ids, take.ids).any() for cast in casts(scene)):
        raise AuthoringError(f"Nobody in '{path}' is in this scene. Open the file of its batch.")
    if take.timeline.unit_scale != unit_scale(scene):
        raise AuthoringError(f"The scene's unit scale has changed since '{path}'. Change it back.")
    apply_settings(settings)
    own = settings_of(scene)
    own.seed = take.seed
    for entry in own.takes:
        entry.keep = True
    name = unused_name(f"Batch {path.stem}", take_names())
    settle_ids(scene)
    store_take(scene, take)
    if sources:
        own.take[SOURCES] = sources
    keep_take(name)
    return take


def _read(path: Path) -> tuple[Take, dict[str, str], dict[str, Any]]:
    try:
        take = sound_take(path.read_bytes())
        records = dict(take.records)
        settings = json_of(records.pop(_SETTINGS))
        sources = json_of(records.pop(_SOURCES)) if _SOURCES in records else {}
        if sources:
            sources = {
                "parts": {str(k)[:60]: str(v) for k, v in sources["parts"].items()},
                "seed": take.seed,
                **{k: min(max(0.0, float(sources[k])), LONGEST_RUN) for k in _LENGTHS},
            }
        settings = {str(k): str(v) for k, v in settings.items()}
        return replace(take, records=records), settings, sources
    except OSError as error:
        raise AuthoringError(f"Cannot read '{path}': {error.strerror}.") from error
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise AuthoringError(
            f"'{path}' is no take from a batch, or is damaged or from a newer IViHumans."
        ) from error
