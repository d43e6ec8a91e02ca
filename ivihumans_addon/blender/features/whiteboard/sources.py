"""Picture sources for a board: each gives one picture after another."""

import re
import time
import zlib
from pathlib import Path
from typing import Any

import bpy

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.take import Timeline
from ....core.whiteboard.camera_file import usual_camera_file
from ...base.units import timeline
from . import pencil
from .pictures import open_image, path_of, read_file, read_image, read_own
from .settings import board_settings

_SILENCE = 3.0  # seconds with no picture, after which a camera has gone
_LOOK_EVERY = 0.125  # seconds between two looks at what is drawn in Blender
_CACHED_FRAMES = 48  # that Blender may keep of a movie


class PictureSource:
    name = ""
    repeatable = False  # whether each run gets the same pictures

    def __init__(self, longest: int) -> None:
        self._longest = longest
        self._stamp: object = None

    def news(self, seconds: float) -> Array | None:
        """The picture at this time of a run, unless it is the one that was last given."""
        stamp = self._stamp_at(seconds)
        if stamp == self._stamp:
            return None
        self._stamp = stamp
        return self._read(stamp)

    def _stamp_at(self, seconds: float) -> Any:
        """What changes whenever the picture does."""
        raise NotImplementedError

    def _read(self, stamp: Any) -> Array | None:
        raise NotImplementedError

    def close(self) -> None:
        pass


def _file_stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class _Still(PictureSource):
    """A file that may be saved again, or an image that may be painted on."""

    def __init__(self, image: Any, longest: int) -> None:
        super().__init__(longest)
        self._image, self.name, self._painted = image, image.name, 0

    def _stamp_at(self, seconds: float) -> Any:
        image = self._image
        if image.is_dirty:
            return "painted", seconds // _LOOK_EVERY
        return "saved", image.packed_file is None and _file_stamp(path_of(image))

    def _read(self, stamp: Any) -> Array | None:
        picture = read_image(self._image, self._longest)
        last, self._painted = (
            self._painted,
            zlib.crc32(picture.data) if stamp[0] == "painted" else 0,
        )
        return None if last and last == self._painted else picture


class _Camera(PictureSource):
    def __init__(self, path: Path, longest: int) -> None:
        super().__init__(longest)
        self._path, self.name = path, "the camera"

    def _stamp_at(self, seconds: float) -> Any:
        stamp = _file_stamp(self._path)
        if stamp is None or time.time() - stamp[0] / 1e9 > _SILENCE:
            raise AuthoringError(
                f"The camera has gone, or has not been started: '{self._path}' gets no pictures. "
                "Check its cable, and run 'ivihumans drive board'."
            )
        return stamp

    def _read(self, stamp: Any) -> Array:
        return read_file(self._path, self._longest)


class _Sequence(PictureSource):
    """The files numbered like the image's, from it on. The last one stays."""

    repeatable = True

    def __init__(self, first: Path, rate: float, longest: int) -> None:
        super().__init__(longest)
        self._files, self._rate, self.name = [first], rate, first.name
        if (parts := re.fullmatch(r"(.*?)(\d+)(\D*)", first.stem)) and first.is_file():
            pattern = re.escape(parts[1]) + r"(\d+)" + re.escape(parts[3] + first.suffix)
            found = (re.fullmatch(pattern, path.name) for path in first.parent.iterdir())
            numbered = sorted((int(match[1]), match[0]) for match in found if match)
            self._files = [first.parent / name for n, name in numbered if n >= int(parts[2])]

    def _stamp_at(self, seconds: float) -> Any:
        return self._files[min(int(seconds * self._rate + 1e-6), len(self._files) - 1)]

    def _read(self, stamp: Any) -> Array:
        return read_file(stamp, self._longest)


class _Movie(PictureSource):
    repeatable = True

    def __init__(self, path: Path, rate: float, longest: int) -> None:
        super().__init__(longest)
        self._image, self.name, self._reads = open_image(path), path.name, 0
        self._image.name = ".IViHumans Movie"
        self._size, self._frames = self._image.size[:], self._image.frame_duration
        clip = bpy.data.movieclips.load(str(path))
        self._rate = rate or clip.fps
        bpy.data.movieclips.remove(clip)

    def _stamp_at(self, seconds: float) -> Any:
        return min(int(seconds * self._rate + 1e-6) + 1, self._frames)

    def _read(self, stamp: Any) -> Array:
        self._reads += 1
        if self._reads % _CACHED_FRAMES == 0:
            self._image.buffers_free()
        share = min(self._longest / max(self._size), 1)
        try:
            # The one call that turns to a frame with no window or render. Pixels are then its.
            self._image.scale(*(round(side * share) for side in self._size), frame=stamp)
        except RuntimeError as error:
            raise AuthoringError(f"Frame {stamp} of '{self.name}' cannot be read.") from error
        return read_own(self._image, self._longest)

    def close(self) -> None:
        bpy.data.images.remove(self._image)


class _Pencil(PictureSource):
    """Strokes that may be keyed, or drawn during a run."""

    def __init__(self, obj: Any, view: pencil.View | None, clock: Timeline, longest: int) -> None:
        super().__init__(longest)
        self._object, self.name, self._drawn = obj, obj.name, None
        self._clock = clock
        self.view = view or pencil.view_round(pencil.strokes_of(obj, clock.frame(0)), obj.name)

    def _stamp_at(self, seconds: float) -> Any:
        return seconds // _LOOK_EVERY

    def _read(self, stamp: Any) -> Array | None:
        strokes = pencil.strokes_of(self._object, self._clock.frame(stamp * _LOOK_EVERY))
        drawn = [(each.points.tobytes(), each.radius, each.colour.tobytes()) for each in strokes]
        last, self._drawn = self._drawn, drawn
        if drawn == last:
            return None
        return pencil.picture_of_strokes(strokes, self.view, self._longest)


def camera_file(board: Any) -> Path:
    return Path(bpy.path.abspath(board.camera_file)) if board.camera_file else usual_camera_file()


def open_source(scene: bpy.types.Scene, view: pencil.View | None = None) -> PictureSource:
    """Close it afterwards. Strokes are pictured in `view`, or else so that all of them show."""
    board = board_settings(scene)
    # Twice as fine as the board is read, since it may fill only a part of the picture.
    longest = 2 * max(board.resolution, 640)
    if board.source == "CAMERA":
        return _Camera(camera_file(board), longest)
    if board.source == "PENCIL":
        if board.pencil is None:
            raise AuthoringError("Choose a Grease Pencil object in the Whiteboard panel.")
        return _Pencil(board.pencil, view, timeline(scene), board.resolution)
    image = board.image
    if image is None:
        raise AuthoringError("There is no picture. Import one in the Whiteboard panel.")
    if image.source == "MOVIE":
        return _Movie(path_of(image), board.rate, longest)
    if image.source == "SEQUENCE":
        return _Sequence(path_of(image), board.rate or timeline(scene).fps, longest)
    return _Still(image, longest)


def first_picture(scene: bpy.types.Scene) -> tuple[Array, str, pencil.View | None]:
    """With the source's name, and the view of it if it is strokes."""
    source = open_source(scene)
    try:
        picture = source.news(0.0)
    finally:
        source.close()
    assert picture is not None
    return picture, source.name, source.view if isinstance(source, _Pencil) else None
