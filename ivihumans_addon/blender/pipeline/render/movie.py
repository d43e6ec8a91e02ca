"""A movie being rendered: its folder of frames, and putting the result in place."""

import glob
import hashlib
import json
import shutil
import uuid
from dataclasses import replace
from pathlib import Path

import bpy

from ....core.files import make_writable
from ....core.problems import AuthoringError, refuse
from ...base.saving import save_copy
from ...base.second_blender import ORDER
from ...base.used_files import used_paths
from . import worker
from .delivery import deliver, is_foreign
from .renderer import Renderer

QUALITIES = ("DRAFT", "SCENE", "FINISHED")
MAX_PIXELS = 16384  # along a side; the most that H.264 encoders take
MAX_FRAME = 1048574  # Blender's

_COPY = "scene.blend"

Pair = tuple[int, int]


class Movie(Renderer):
    """Start one with `of_scene`, `of_file` or `resumed`. Once it is done, it is at `output`."""

    def __init__(self, job: worker.Job, folder: Path, output: Path) -> None:
        self.output = output
        super().__init__(job, folder)

    @classmethod
    def of_scene(
        cls,
        scene: bpy.types.Scene,
        output: Path,
        quality: str,
        size: Pair | None = None,
        frames: Pair | None = None,
    ) -> "Movie":
        """Film the scene as it is now, saved or not."""
        if problem := worker.camera_problem(scene):
            raise AuthoringError(problem)
        require_saved_images()
        check_options(quality, size, frames)
        output = _prepared(output)
        if is_foreign(output) and any(path == output for path, _ in used_paths()):
            refuse(f"The scene uses '{output}': give the movie another name.")
        # Not `mkdtemp`: on Windows, a movie made in its folder can be read by its owner alone.
        (folder := output.with_name(_folder_prefix(output) + uuid.uuid4().hex[:8])).mkdir()
        try:
            save_copy(folder / _COPY)
        except AuthoringError:
            shutil.rmtree(folder)
            raise
        job = worker.Job(str(folder / _COPY), scene.name, quality, size, frames, trusts_scripts())
        return cls(job, folder, output)

    @classmethod
    def resumed(cls, output: Path) -> "Movie":
        """Go on with the `unfinished` movie, from the copy of the scene that it began with."""
        if (folder := unfinished(output)) is None:
            raise AuthoringError(f"No render of '{output}' was left unfinished.")
        try:
            job = worker.Job(**json.loads((folder / ORDER).read_bytes()))
        except (OSError, TypeError, ValueError) as error:
            raise AuthoringError(f"'{folder}' is damaged. Delete it, and render anew.") from error
        job = replace(job, blend=str(folder / _COPY), run_scripts=trusts_scripts())
        return cls(job, folder, output.absolute())

    @classmethod
    def of_file(cls, job: worker.Job, output: Path) -> "Movie":
        """Film a saved file, going on from whatever frames are in its `frames_folder`."""
        return cls(job, frames_folder(job, output), output.absolute())

    def poll(self) -> bool:
        if not super().poll():
            return False
        try:
            notes = deliver(self._folder / worker.MOVIE, self._folder / worker.SRT, self.output)
        except OSError as refusal:
            place = refusal.filename2 or self.output
            raise self._failure(f"Cannot replace '{place}': {refusal.strerror}.") from refusal
        self.progress = replace(self.progress, notes=(*self.progress.notes, *notes))
        shutil.rmtree(self._folder, ignore_errors=True)
        return True


def file_job(blend: Path, quality: str, size: Pair | None, frames: Pair | None) -> worker.Job:
    """For the scene that a saved file opens on, whose scripts do not run."""
    check_options(quality, size, frames)
    return worker.Job(str(blend.resolve()), None, quality, size, frames, run_scripts=False)


def frames_folder(job: worker.Job, output: Path) -> Path:
    """Beside the movie. It is the same folder as long as the file and the job are the same."""
    output = _prepared(output)
    with Path(job.blend).open("rb") as file:
        digest = hashlib.file_digest(file, "sha1")
    digest.update(repr((job, bpy.app.version)).encode())
    folder = output.with_name(_folder_prefix(output) + digest.hexdigest()[:8])
    folder.mkdir(exist_ok=True)
    return folder


def unfinished(output: Path) -> Path | None:
    """The folder of the latest `of_scene` that left frames, unless the movie is newer."""
    copies = output.absolute().parent.glob(f"{glob.escape(_folder_prefix(output))}*/{_COPY}")
    finished = output.stat().st_mtime if output.is_file() else 0.0
    begun = {copy.parent: copy.stat().st_mtime for copy in copies}
    left = (f for f, at in begun.items() if at >= finished and any(f.glob(worker.FRAME_PATTERN)))
    return max(left, key=begun.__getitem__, default=None)


def require_saved_images() -> None:
    """The worker reads them from their files."""
    for image in bpy.data.images:
        if image.is_dirty and image.users and image.source != "VIEWER":
            refuse(f"Image '{image.name}' has unsaved changes: save or pack it.")


def require_movie_name(output: Path) -> None:
    if output.suffix.lower() != ".mp4" or output.is_dir():
        refuse(f"'{output}' cannot be the movie: name a file that ends in .mp4.")


def check_options(quality: str, size: Pair | None, frames: Pair | None) -> None:
    """Refuse what cannot work, before any time is spent."""
    if quality not in QUALITIES:
        raise AuthoringError(f"Quality '{quality}' is unknown: use {', '.join(QUALITIES)}.")
    if size and not all(4 <= side <= MAX_PIXELS for side in size):
        raise AuthoringError(f"Each side of a picture must be from 4 to {MAX_PIXELS} pixels.")
    if frames and not 0 <= frames[0] <= frames[1] <= MAX_FRAME:
        raise AuthoringError(f"The frames must run forwards, between 0 and {MAX_FRAME}.")


def _prepared(output: Path) -> Path:
    require_movie_name(output := output.absolute())
    make_writable(output.parent)
    return output


def _folder_prefix(output: Path) -> str:
    return f"{output.name}.frames-"


def trusts_scripts() -> bool:
    allowed = bpy.context.preferences.filepaths.use_scripts_auto_execute
    return allowed and not bpy.app.autoexec_fail
