"""The export job: check the bake, start the worker, and put the file in place."""

import shutil
from pathlib import Path

import bpy

from ....core.files import make_writable, replacing
from ....core.problems import AuthoringError
from ...base.background import BackgroundJob
from ...base.saving import save_copy
from ..bake.choosing import MOST_RIGS
from ..bake.outdated import outdated_result
from ..instances.records import has_bake
from ..render.movie import require_saved_images, trusts_scripts
from . import worker
from .choosing import baked_rigs, shown_instances
from .formats import TEXTURES, format_of

MOST_PERSON_FRAMES = 150_000  # Blender's exporters hold every bone of every frame in memory.


class Export(BackgroundJob):
    def __init__(self, path: str, with_set: bool) -> None:
        scene = bpy.context.scene
        self.output = _output(path)
        _require_exportable(scene)
        require_saved_images()
        make_writable(self.output.parent)
        notice = outdated_result(bpy.context)
        super().__init__()
        self.notes += filter(None, [notice])
        self._made = self.folder / "made" / self.output.name
        try:
            save_copy(copy := self.folder / "scene.blend")
        except AuthoringError:
            self.stop()
            raise
        order = {
            "blend": str(copy),
            "scene": scene.name,
            "view_layer": bpy.context.view_layer.name,
            "run_scripts": trusts_scripts(),
            "with_set": bool(with_set),
            "output": str(self._made),
        }
        self.start(worker.__name__, order)

    def finish(self) -> str:
        # Textures are named by their content, so one that is there already is the same.
        for texture in self._made.with_name(TEXTURES).glob("*"):
            if not (place := self.output.with_name(TEXTURES) / texture.name).exists():
                make_writable(place.parent)
                _deliver(texture, place)
        _deliver(self._made, self.output)
        return f"Wrote {self.output}"


def _deliver(made: Path, place: Path) -> None:
    with replacing(place) as partial:
        shutil.copyfile(made, partial)


def _output(text: str) -> Path:
    if text.startswith("//") and not bpy.data.filepath:
        raise AuthoringError(
            f"The path '{text}' starts from the .blend file: save it, or give a full path."
        )
    path = Path(bpy.path.abspath(text)).expanduser().absolute()
    if path.is_dir():
        raise AuthoringError(f"'{path}' is a folder. Name a file in it.")
    if format_of(path) == "USD" and not bpy.app.build_options.usd:
        raise AuthoringError("This Blender was built without USD. Export FBX or glTF.")
    return path


def _require_exportable(scene: bpy.types.Scene) -> None:
    people = len(baked_rigs(scene)) + len(shown_instances(scene))
    if not (has_bake(scene) and people):
        raise AuthoringError("There is nobody to export. Bake first.")
    if people > MOST_RIGS:
        raise AuthoringError(
            f"An export holds at most {MOST_RIGS} people, and the bake has {people:,}. "
            "Clear it, and use Bake Selected on some of them."
        )
    if (frames := scene.frame_end - scene.frame_start + 1) * people > MOST_PERSON_FRAMES:
        raise AuthoringError(
            f"{frames:,} frames are too many to export for {people} people; "
            f"{MOST_PERSON_FRAMES // people:,} would fit. Shorten the frame range."
        )
