"""`Library`: MakeHuman's data in the installed packs, read when it is first needed."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...arrays import Array
from ...problems import AuthoringError
from ..skinning import pruned
from . import formats
from .formats import Header, Target, Ties
from .mesh import Mesh
from .weights import base_weights

_T = TypeVar("_T")
KINDS = ("clothes", "hair", "eyes", "eyebrows", "eyelashes", "teeth", "tongue", "proxymeshes")
SKIN_POINTS = 13380  # the base mesh's first points; helpers and joints follow


@dataclass(frozen=True, eq=False)
class Material:
    name: str  # of its file
    tags: frozenset[str]  # in lower case
    values: dict[str, str]  # each row, by its first word in lower case: "diffusecolor", ...
    textures: dict[str, Path]  # those that exist: "diffuse", "normalmap", "aomap", "bumpmap", ...


class Asset:
    """Something that is tied to the base mesh. Ask `Library.usable` before using its parts."""

    def __init__(self, library: "Library", path: Path, header: Header) -> None:
        self.library, self.path, self.header = library, path, header
        self.name, self.tags = path.stem, header.tags

    @cached_property
    def mesh(self) -> Mesh:
        """As it was modelled, on a body of its maker's choice."""
        named = self.header.values.get("obj_file", f"{self.name}.obj")
        path = self.library.beside(self.path, named)
        if path is None:
            raise AuthoringError(f"Its mesh '{named}' is not in the pack.")
        return formats.read_obj(path)[0]

    @cached_property
    def ties(self) -> Ties:
        ties = formats.read_ties(self.path)
        if len(ties.anchors) != len(self.mesh.points):
            raise AuthoringError(
                f"It ties {len(ties.anchors)} points, but its mesh has {len(self.mesh.points)}."
            )
        return ties

    @property
    def covers(self) -> Array:
        """The base points that it hides."""
        return self.ties.covers

    @cached_property
    def material(self) -> Material:
        """An empty one if the file is missing."""
        path = self.library.beside(self.path, self.header.values.get("material", ""))
        return self.library.material(path) if path else Material("", frozenset(), {}, {})

    @cached_property
    def weights(self) -> Array:
        """(n, `JOINTS`) float32, from those of the base points that it is tied to."""
        shares = np.maximum(self.ties.shares, 0).astype(np.float32)
        return pruned(np.einsum("nk,nkj->nj", shares, self.library.weights[self.ties.anchors]))


class Library:
    """Of two files with one name and kind, that in the earlier folder is used."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.left_out: dict[Path, str] = {}  # damaged files that have been met, with the reason
        self._files: dict[str, Path] = {}  # by full path in lower case, as Windows finds them
        self._kinds: dict[tuple[str, str], dict[str, Path]] = {}  # by kind and suffix, then name
        self._kept: dict[Hashable, Any] = {}
        for folder in folders:
            folder = folder.resolve()
            for path in sorted(folder.rglob("*"), key=Path.as_posix):
                if not path.name.startswith("._"):  # macOS puts those in archives
                    self._files[path.as_posix().lower()] = path
                    self._sort(path, [part.lower() for part in path.parts[len(folder.parts) - 1 :]])

    def _sort(self, path: Path, parts: list[str]) -> None:
        name, _, suffix = parts[-1].removesuffix(".gz").rpartition(".")
        known = (*KINDS, "skins", "targets", "3dobjs", "rigs")
        kind = next((part for part in reversed(parts[:-1]) if part in known), "clothes")
        if suffix == "target":  # "eyes" is a folder of targets too
            kind = "expression" if "expression" in parts else "targets"
        suffix = "mhclo" if suffix == "proxy" else suffix
        self._kinds.setdefault((kind, suffix), {}).setdefault(name, path)

    def _named(self, kind: str, suffix: str) -> dict[str, Path]:
        return self._kinds.get((kind, suffix), {})

    def kept(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """What `make` gives, made once for each key: for all that no one person changes."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    @property
    def missing(self) -> list[str]:
        """What the packs lack, without which nobody can be built."""
        needed = {
            "the base mesh": "base" in self._named("3dobjs", "obj"),
            "the weights": "weights.default" in self._named("rigs", "json"),
            "the shape targets": "asian-male-old" in self._named("targets", "target"),
            "eyes": self._named("eyes", "mhclo"),
            "skins": self._named("skins", "mhmat"),
            "clothes": self._named("clothes", "mhclo"),
        }
        return [name for name, found in needed.items() if not found]

    @cached_property
    def _base(self) -> tuple[Mesh, dict[str, Array]]:
        path = self._named("3dobjs", "obj")["base"]
        mesh, groups = formats.read_obj(path)
        if len(mesh.points) != formats.BASE_POINTS or mesh.uvs is None or "body" not in groups:
            raise AuthoringError(f"'{path}' is not MakeHuman's base mesh. Get People again.")
        return mesh, groups

    @property
    def base(self) -> Mesh:
        """The unshaped base mesh, with its helpers, in MakeHuman's own pose."""
        return self._base[0]

    @property
    def groups(self) -> dict[str, Array]:
        """Base points by group: "body", "helper-tights", "helper-skirt", "joint-l-knee", ..."""
        return self._base[1]

    @cached_property
    def skin(self) -> Mesh:
        """The base mesh without its helpers. Its points keep their numbers."""
        faces = self.base.faces_within(np.arange(formats.BASE_POINTS) < SKIN_POINTS)
        return self.base.only(faces)[0]

    @cached_property
    def mirror(self) -> Array:
        """(skin points,) the same point on the other side."""
        x, y, z = self.skin.points.round(6).T
        mirror = np.empty(SKIN_POINTS, np.int64)
        mirror[np.lexsort((x, y, z))] = np.lexsort((-x, y, z))
        return mirror

    @cached_property
    def weights(self) -> Array:
        """(base points, `JOINTS`) float32."""
        bones = formats.read_weights(self._named("rigs", "json")["weights.default"])
        return base_weights(bones, self.base.points, self.groups)

    def target(self, name: str) -> Target | None:
        """A shape target or a face unit, by the name of its file. A damaged one is an error."""
        path = self._named("targets", "target").get(name.lower())
        return path and self.kept(path, lambda: formats.read_target(path))

    def assets(self, kind: str) -> tuple[Asset, ...]:
        """Those of one of `KINDS`, in order of name. Only their headers are read."""

        def listed() -> tuple[Asset, ...]:
            paths = [path for _, path in sorted(self._named(kind, "mhclo").items())]
            headers = [(path, self._tried(path, formats.read_header)) for path in paths]
            return tuple(Asset(self, path, header) for path, header in headers if header)

        return self.kept(("assets", kind), listed)

    def usable(self, asset: Asset) -> bool:
        """Read the asset. If it is damaged, `left_out` says how."""
        return asset.path not in self.left_out and bool(
            self._tried(asset.path, lambda _: (asset.ties, asset.material))
        )

    def pick(self, assets: Sequence[Asset], share: float = 0.0) -> Asset | None:
        """The one at this share of the way along, or the next that is usable."""
        start = int(share * len(assets))
        return next(filter(self.usable, [*assets[start:], *assets[:start]]), None)

    def materials(self, kind: str) -> tuple[Material, ...]:
        """Those under "skins" or one of `KINDS`, in order of name."""
        paths = [path for _, path in sorted(self._named(kind, "mhmat").items())]
        return tuple(filter(None, (self._tried(path, self.material) for path in paths)))

    def material(self, path: Path) -> Material:
        def read() -> Material:
            header = formats.read_header(path)
            named = {key: value for key, value in header.values.items() if key.endswith("texture")}
            found = {key[: -len("texture")]: self.beside(path, name) for key, name in named.items()}
            textures = {key: file for key, file in found.items() if file and self._sound(file)}
            return Material(path.stem, header.tags, header.values, textures)

        return self.kept(path, read)

    def _sound(self, image: Path) -> bool:
        return bool(self.kept(("sound", image), lambda: self._tried(image, formats.image_size)))

    def beside(self, file: Path, name: str) -> Path | None:
        """The file that another one names. Nothing outside the packs is found."""
        parts = name.strip('"').replace("\\", "/").split("/")
        folders = list(file.parent.parts)
        for part in parts:
            if part == "..":
                del folders[-1:]
            elif part != ".":
                folders.append(part)
        # Some makers leave in a path on their own machine.
        for path in (Path(*folders), file.parent / parts[-1]):
            found = self._files.get(path.as_posix().lower())
            if found and found.is_file():
                return found
        return None

    def _tried(self, path: Path, read: Callable[[Path], _T]) -> _T | None:
        try:
            return read(path)
        except AuthoringError as error:
            self.left_out[path] = str(error)
            return None
