"""The call that exports a bake."""

import os
import warnings
from pathlib import Path

from .job import Export


def export(path: str | os.PathLike[str], *, with_set: bool = False) -> Path:
    """Write the baked people and what they move, over the frame range, and return the path.

    Its ending gives the format: .fbx, .glb, .gltf, .usd, .usda, .usdc or .usdz. `with_set` adds
    all else that renders, with cameras and lights. The scene is left as it was. What the format
    cannot carry is given as a warning, and so is a take or a bake that is out of date.
    """

    job = Export(os.fspath(path), with_set)
    job.wait()
    for note in job.notes:
        warnings.warn(note, stacklevel=2)
    return job.output
