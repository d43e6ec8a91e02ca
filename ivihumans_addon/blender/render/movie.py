"""A movie in the making: start the worker, follow it, and put the result in place.

The worker is a second Blender that reads a saved file. So the open scene is never touched, the
window stays live, and a graphics driver that crashes takes nothing of the author's with it.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import bpy

from ...core.problems import AuthoringError
from . import worker

QUALITIES = ("DRAFT", "SCENE", "FINISHED")
MAX_PIXELS = 16384  # along a side; the most that H.264 encoders take
MAX_FRAME = 1048574  # Blender's

_LOG = "log.txt"

Pair = tuple[int, int]


@dataclass(frozen=True)
class Progress:
    """How far a movie has come. `done` and `total` count frames."""

    stage: str = "Opening"
    done: int = 0
    total: int = 0
    notes: tuple[str, ...] = ()  # what the author should know, oldest first

    @property
    def fraction(self) -> float:
        """The share of the frames that are rendered."""
        return self.done / self.total if self.total else 0.0

    def __str__(self) -> str:
        counted = self.stage == worker.RENDERING and self.total
        return f"{self.stage} {self.done}/{self.total}" if counted else self.stage


class Movie:
    """Use `of_scene` or `of_file` to start one; then `poll` or `wait` until it is done."""

    def __init__(self, job: worker.Job, folder: Path, output: Path) -> None:
        self.output = output
        self.progress = Progress()
        self._folder = folder
        self._start(job)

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
        for image in bpy.data.images:
            if image.is_dirty and image.users and image.source != "VIEWER":
                raise AuthoringError(f"Image '{image.name}' has unsaved changes: save or pack it.")
        output = _checked(output, quality, size, frames)
        folder = Path(tempfile.mkdtemp(prefix=f"{output.name}.frames-", dir=output.parent))
        try:
            copy = _save_copy(folder)
        except (RuntimeError, OSError) as error:
            shutil.rmtree(folder)
            raise AuthoringError(f"Cannot write in '{output.parent}': {error}") from error
        trusted = bpy.context.preferences.filepaths.use_scripts_auto_execute
        run_scripts = trusted and not bpy.app.autoexec_fail
        job = worker.Job(str(copy), scene.name, quality, size, frames, run_scripts)
        return cls(job, folder, output)

    @classmethod
    def of_file(
        cls,
        blend: Path,
        output: Path,
        quality: str,
        size: Pair | None = None,
        frames: Pair | None = None,
    ) -> "Movie":
        """Film a saved file without running its scripts, going on from an unfinished attempt."""
        output = _checked(output, quality, size, frames)
        job = worker.Job(str(blend.absolute()), None, quality, size, frames, run_scripts=False)
        with blend.open("rb") as file:
            digest = hashlib.file_digest(file, "sha1")
        digest.update(repr((job, bpy.app.version)).encode())
        folder = output.with_name(f"{output.name}.frames-{digest.hexdigest()[:8]}")
        folder.mkdir(exist_ok=True)
        return cls(job, folder, output)

    def poll(self) -> bool:
        """Update `progress`. True once the movie is at `output`; an error if it never will be."""
        ended = self._process.poll() is not None
        error = self._read_reports()
        if not ended:
            return False
        if self.progress.stage == worker.TRYING_OPENGL:
            note = "There is no working OpenGL here, so Cycles renders instead, more slowly."
            self.progress = Progress(notes=(*self.progress.notes, note))
            self._start(replace(self._job, use_opengl=False))
            return False
        if self.progress.stage != worker.DONE:
            raise self._failure(error or self._last_words())
        self._deliver(worker.MOVIE, self.output)
        if (self._folder / worker.SRT).exists():
            self._deliver(worker.SRT, self.output.with_suffix(".srt"))
        shutil.rmtree(self._folder)
        return True

    def wait(self, progress: Callable[[Progress], object] | None = None) -> Path:
        """Block until the movie is done. If interrupted, keep the frames so far."""
        shown = None
        try:
            while True:
                done = self.poll()
                if progress and self.progress != shown:
                    progress(shown := self.progress)
                if done:
                    return self.output
                time.sleep(0.05)
        except BaseException:
            self._stop(keep_frames=True)
            raise

    def cancel(self) -> None:
        """Stop at once and leave nothing behind."""
        self._stop(keep_frames=False)

    def _deliver(self, made: str, place: Path) -> None:
        try:
            (self._folder / made).replace(place)
        except OSError as refusal:
            raise self._failure(f"Cannot replace '{place}': {refusal.strerror}.") from refusal

    def _start(self, job: worker.Job) -> None:
        self._job = job
        self._reports_read = 0
        (self._folder / worker.JOB).write_text(json.dumps(asdict(job)), encoding="utf-8")
        (self._folder / worker.REPORTS).write_bytes(b"")
        # As a Python module, Blender has no program of its own.
        program = bpy.app.binary_path
        command = [program, "--background", "--python"] if program else [sys.executable, "-P"]
        with (self._folder / _LOG).open("wb") as log:
            self._process = subprocess.Popen(
                [*command, worker.__file__],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def _stop(self, *, keep_frames: bool) -> bool:
        """End the worker. True if its folder stays."""
        self._process.kill()
        self._process.wait()
        if keep_frames and any(self._folder.glob(worker.FRAME_PATTERN)):
            return True
        shutil.rmtree(self._folder, ignore_errors=True)
        return False

    def _read_reports(self) -> str | None:
        """Take in the worker's new reports, and return its error, if any."""
        *lines, _unfinished = (self._folder / worker.REPORTS).read_bytes().split(b"\n")
        for report in map(json.loads, lines[self._reports_read :]):
            if "error" in report:
                return report["error"]
            if note := report.pop("note", None):
                report["notes"] = (*self.progress.notes, note)
            self.progress = replace(self.progress, **report)
            self._reports_read += 1
        return None

    def _last_words(self) -> str:
        log = (self._folder / _LOG).read_text(encoding="utf-8", errors="replace").strip()
        last_line = log.rpartition("\n")[2]
        return f"The renderer stopped with code {self._process.returncode}, after: {last_line}"

    def _failure(self, message: str) -> AuthoringError:
        if self._stop(keep_frames=True):
            message += f" The frames so far are in '{self._folder}'."
        return AuthoringError(message)


def _checked(output: Path, quality: str, size: Pair | None, frames: Pair | None) -> Path:
    """Refuse what cannot work before any time is spent, and make the movie's folder."""
    if quality not in QUALITIES:
        raise AuthoringError(f"Quality '{quality}' is unknown: use {', '.join(QUALITIES)}.")
    if size and not all(4 <= side <= MAX_PIXELS for side in size):
        raise AuthoringError(f"Each side of a movie must be from 4 to {MAX_PIXELS} pixels.")
    if frames and not 0 <= frames[0] <= frames[1] <= MAX_FRAME:
        raise AuthoringError(f"The frames must run forwards, between 0 and {MAX_FRAME}.")
    output = output.absolute()
    if output.suffix.lower() != ".mp4" or output.is_dir():
        raise AuthoringError(f"'{output}' cannot be the movie: name a file that ends in .mp4.")
    make_writable(output.parent)
    return output


def make_writable(folder: Path) -> None:
    """Make an output's folder and try it, before the long work whose result will go there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise AuthoringError(
            f"Cannot write in '{folder}' ({error.strerror}): choose another folder."
        ) from error


def _save_copy(folder: Path) -> Path:
    copy = folder / "scene.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True, compress=False)
    # Blender finds physics that is cached on disk by the file's own name and place.
    original = Path(bpy.data.filepath)
    if (cache := original.parent / f"blendcache_{original.stem}").is_dir():
        shutil.copytree(cache, folder / f"blendcache_{copy.stem}")
    return copy
