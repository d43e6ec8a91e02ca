"""Reading pictures through Blender, upright and no larger than is needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.srgb import to_srgb
from ....core.whiteboard.filters import shrunk
from ....core.whiteboard.photo_files import is_cut_short, orientation_of, upright
from ....core.whiteboard.pixels import picture_of

_SMALLEST = 8  # pixels along a side


def path_of(image: Any) -> Path:
    return Path(bpy.path.abspath(image.filepath, library=image.library))


def open_image(path: Path) -> Any:
    """A new image, which the caller keeps or removes."""
    if not path.is_file():
        raise AuthoringError(f"There is no file '{path}'.")
    try:
        image = bpy.data.images.load(str(path))
    except RuntimeError as error:
        raise AuthoringError(f"Cannot read '{path}'. Check its permissions.") from error
    if not min(image.size):
        bpy.data.images.remove(image)
        raise _no_picture(path.name)
    return image


def _no_picture(name: str) -> AuthoringError:
    return AuthoringError(
        f"'{name}' is not a picture or a movie that Blender can read. Save it as a JPEG or a PNG."
    )


@contextmanager
def _borrowed(image: Any) -> Iterator[Any]:
    try:
        yield image
    finally:
        bpy.data.images.remove(image)


def read_file(path: Path, longest: int) -> Array:
    with _borrowed(open_image(path)) as image:
        try:
            file = path.read_bytes()
        except OSError as error:
            raise AuthoringError(f"Cannot read '{path}': {error.strerror}.") from error
        if is_cut_short(file):
            raise AuthoringError(f"'{path.name}' is cut short. Copy or save it again.")
        return upright(read_own(image, longest), orientation_of(file))


def read_image(image: Any, longest: int) -> Array:
    """Of a still image as the author has it now, which is left as it is."""
    if image.is_dirty or image.source == "GENERATED":
        picture = _pixels(image)
        picture = shrunk(picture, -(-max(picture.shape) // longest))
    elif image.packed_file:
        with _borrowed(image.copy()) as copy:
            picture = read_own(copy, longest)
    else:
        return read_file(path_of(image), longest)
    return upright(picture, orientation_of(_file_of(image)))


def _file_of(image: Any) -> bytes:
    if image.packed_file:
        return image.packed_file.data
    return path_of(image).read_bytes() if path_of(image).is_file() else b""


def read_own(image: Any, longest: int) -> Array:
    """Of an image that may be scaled down: as floats, 48 megapixels would take 770 MB."""
    if max(image.size) > longest:
        image.scale(*(max(round(side * longest / max(image.size)), 1) for side in image.size))
    return _pixels(image)


def _pixels(image: Any) -> Array:
    columns, rows = image.size
    name = path_of(image).name if image.filepath else image.name
    if not columns:
        raise _no_picture(name)
    if min(rows, columns) < _SMALLEST:
        raise AuthoringError(f"'{name}' is too small: it needs {_SMALLEST} pixels along each side.")
    values = np.empty((rows, columns, image.channels), np.float32)
    image.pixels.foreach_get(values.ravel())
    if image.channels < 4:
        colours, values = values, np.ones((rows, columns, 4), np.float32)
        values[..., :3] = colours
    if image.is_float and not image.colorspace_settings.is_data:
        # Blender holds these as linear light, multiplied by their alpha.
        colours = np.nan_to_num(values[..., :3] / np.maximum(values[..., 3:], 1e-4), copy=False)
        values[..., :3] = to_srgb(colours)
    return picture_of(values)
