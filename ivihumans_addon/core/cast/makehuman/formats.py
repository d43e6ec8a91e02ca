"""Read MakeHuman's files: .obj, .target, .mhclo or .proxy, .mhmat, and weights.

They are in decimetres with Y up. What is returned is in metres with Z up, facing -Y.
"""

import gzip
import json
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Array
from ...problems import AuthoringError
from .mesh import Mesh

BASE_POINTS = 19158  # of the base mesh "hm08", to which every asset is tied
_LARGEST = 64 * 2**20  # bytes of text
_FARTHEST = 1000.0  # decimetres: a larger number is damage


@dataclass(frozen=True, eq=False)
class Target:
    """A change of the base mesh's shape."""

    indices: Array  # (n,) distinct points
    offsets: Array  # (n, 3) float32


@dataclass(frozen=True, eq=False)
class Ties:
    """Where an asset's points are: each a blend of three base points, plus an offset."""

    anchors: Array  # (n, 3) base points
    shares: Array  # (n, 3)
    offsets: Array  # (n, 3)
    # By axis: two base points, and how far apart they were along it when the asset was made.
    gauges: dict[int, tuple[int, int, float]]
    covers: Array  # (m,) base points that the asset hides


@dataclass(frozen=True, eq=False)
class Header:
    """The named rows of a .mhclo, .proxy or .mhmat file."""

    values: dict[str, str]  # by the row's first word, in lower case
    tags: frozenset[str]  # in lower case


@contextmanager
def _reading(path: Path) -> Generator[None]:
    try:
        yield
    except OSError as error:
        raise AuthoringError(f"'{path.name}' cannot be read: {error.strerror or error}.") from error
    except (ValueError, LookupError, TypeError, OverflowError, EOFError, zlib.error) as error:
        raise AuthoringError(f"'{path.name}' is damaged: {error}.") from error


def _text(path: Path) -> str:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        data = file.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise ValueError(f"it is larger than {_LARGEST // 2**20} MB")
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:  # saved by an editor on Windows
        return data.decode("cp1252", "replace")


def _lines(path: Path) -> Iterator[str]:
    """Those that say something, without their comments."""
    text = re.sub(r"(?<!\S)(#|//)[^\r\n]*", "", _text(path))
    return filter(None, map(str.strip, text.splitlines()))


def _table(rows: list[str], columns: int) -> Array:
    if not rows:
        return np.empty((0, columns))
    table = np.loadtxt(rows, ndmin=2, usecols=range(columns), comments=None)
    if not np.isfinite(table).all():
        raise ValueError("a number is not finite")
    return table


def _metres(places: Array) -> Array:
    if (np.abs(places) > _FARTHEST).any():
        raise ValueError("a point is over 100 m away")
    return places[:, [0, 2, 1]] * (0.1, -0.1, 0.1)


def _base_points(numbers: Array) -> Array:
    if ((numbers < 0) | (numbers >= BASE_POINTS) | (numbers % 1 != 0)).any():
        raise ValueError("it names a point that MakeHuman's base mesh does not have")
    return numbers.astype(np.int64)


def read_obj(path: Path) -> tuple[Mesh, dict[str, Array]]:
    """The mesh, and the points of each of its groups."""
    with _reading(path):
        rows: dict[str, list[str]] = {"v": [], "vt": [], "f": []}
        starts: list[tuple[str, int]] = []
        for line in _lines(path):
            key, *rest = line.split(None, 1)
            if key in rows:
                rows[key].append(rest[0])
            elif key == "g" and rest:
                starts.append((rest[0], len(rows["f"])))
        points, places = _metres(_table(rows["v"], 3)), _table(rows["vt"], 2)
        faces = [row.split() for row in rows["f"]]
        sizes = np.array([len(face) for face in faces], np.int64)
        if not faces or sizes.min() < 3:
            raise ValueError("it has no faces, or one with under three corners")
        words = [word.split("/") for face in faces for word in face]
        corners = _obj_indices([word[0] for word in words], len(points))
        uvs = None
        if len(places):
            mapped = [word[1] if len(word) > 1 and word[1] else "1" for word in words]
            uvs = places[_obj_indices(mapped, len(places))].astype(np.float32)
    bounds = np.append(0, np.cumsum(sizes))[[*(start for _, start in starts), len(faces)]]
    groups: dict[str, Array] = {}
    for (name, _), start, end in zip(starts, bounds, bounds[1:], strict=False):
        groups[name] = np.union1d(groups.get(name, corners[:0]), corners[start:end])
    return Mesh(points, corners, sizes, uvs), groups


def _obj_indices(words: list[str], count: int) -> Array:
    numbers = np.array(list(map(int, words)), np.int64)
    if ((numbers == 0) | (np.abs(numbers) > count)).any():
        raise ValueError("a face names a point that is not there")
    return np.where(numbers < 0, numbers + count, numbers - 1)


def read_target(path: Path) -> Target:
    with _reading(path):
        table = _table([line for line in _lines(path) if not line[0].isalpha()], 4)
        indices, rows = np.unique(_base_points(table[:, 0]), return_index=True)
        return Target(indices, _metres(table[rows, 1:]).astype(np.float32))


def read_header(path: Path) -> Header:
    values: dict[str, str] = {}
    tags: set[str] = set()
    with _reading(path):
        for key, value in re.findall(r"(?m)^[ \t]*([A-Za-z_]\w*)[ \t]*(.*)", _unix(_text(path))):
            value = re.sub(r"(?<!\S)#.*", "", value).strip()
            values[key.lower()] = value
            if key.lower() == "tag":
                tags.add(value.lower())
    return Header(values, frozenset(tags))


def _unix(text: str) -> str:
    return text.replace("\r", "\n")


def read_ties(path: Path) -> Ties:
    with _reading(path):
        rows: dict[str, list[str]] = {"verts": [], "delete_verts": []}
        gauges: dict[int, tuple[int, int, float]] = {}
        section: list[str] = []
        for line in _lines(path):
            if not line[0].isalpha():
                section.append(line)
                continue
            key, *words = line.lower().split()
            if key in rows:
                section = rows[key]
            elif key in ("weights", "faces", "texverts", "texfaces"):  # of older files
                section = []
            elif key in ("x_scale", "y_scale", "z_scale") and 0 < float(words[2]) < _FARTHEST:
                one, other = _base_points(np.array(words[:2], float)).tolist()
                gauges["xzy".index(key[0])] = one, other, 0.1 * float(words[2])
        if not rows["verts"]:
            raise ValueError("it ties no points to the body")
        # A lone number ties a point to one base point.
        table = _table(
            [f"{row} {row} {row} 1 0 0 0 0 0" if row.isdigit() else row for row in rows["verts"]], 9
        )
        if (np.abs(table[:, 3:6].sum(1) - 1) > 0.05).any():
            raise ValueError("a point's three weights do not add up to 1")
        covers = np.zeros(BASE_POINTS, bool)
        for first, last in re.findall(r"(\d+)(?:\s*-\s*(\d+))?", " ".join(rows["delete_verts"])):
            covers[int(first) : int(last or first) + 1] = True
        shares = table[:, 3:6] / table[:, 3:6].sum(1, keepdims=True)
        return Ties(
            _base_points(table[:, :3]), shares, _metres(table[:, 6:]), gauges, covers.nonzero()[0]
        )


def image_size(path: Path) -> tuple[int, int]:
    """In pixels. The file is checked as far as it can be without decoding it."""
    from PIL import Image

    try:
        with Image.open(path) as image:
            image.verify()
            return image.size
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise AuthoringError(f"'{path.name}' is damaged, or is not a picture.") from error


def read_weights(path: Path) -> dict[str, tuple[Array, Array]]:
    """By bone: base points, and their weights."""
    with _reading(path):
        bones = dict(json.loads(_text(path))["weights"])
        tables = {bone: np.array(rows, float).reshape(-1, 2) for bone, rows in bones.items()}
        return {bone: (_base_points(rows[:, 0]), rows[:, 1]) for bone, rows in tables.items()}
