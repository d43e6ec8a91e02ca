"""The surface of a scenario, rebuilding only the tiles whose triangles or paint changed."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...problems import AuthoringError
from ...world.aids import STEEPEST, Wheels
from ...world.layout import Stroke
from ...world.scenario import Scenario
from ...world.scenery import Scenery, Shape, transformed
from ..headroom import alike
from ..surface import TILE, Surface
from .assembly import assemble
from .cell_pool import CellPool
from .grid import Grid
from .paint import RULE, dabs_by_tile, makes_ground, tiles_at_least
from .parts import judge_parts
from .soup import bin_triangles, ground_tiles, soup_of, tile_places
from .tile import Tile, TileBuilder

MOST_TILES = 12_000
_MOST_CELLS = MOST_TILES * TILE**2
_SPARE_TILES = 600  # kept beyond those in use, for a door that swings back or an undone stroke
_NO_TRIANGLES = (np.empty(0, np.int32), 0)

Moved = Mapping[int, Array | None]
Reshaped = Mapping[int, Shape | None]


class _Painted(NamedTuple):
    number: int  # stands for the stroke in a tile's signature
    dabs: dict[int, Array]
    ground: frozenset[int]  # the tiles where it makes ground


class _Triangles:
    """A soup, binned into tiles as they are asked for."""

    def __init__(self, soup: Array, scenery: Scenery, grid: Grid) -> None:
        self.soup, self._grid = soup, grid
        keys, culprit = ground_tiles(soup, grid.cell, MOST_TILES)
        if culprit >= 0:
            name = scenery.things[scenery.pieces[culprit].thing].name
            raise _too_large(f"The ground on '{name}'", grid)
        self.ground = set(keys.tolist())
        self.bins: dict[int, tuple[Array, int]] = {}
        self._asked: set[int] = set()

    def bin(self, keys: set[int]) -> None:
        self.bins |= bin_triangles(self.soup, np.array(sorted(keys - self._asked)), self._grid)
        self._asked |= keys


def _too_large(what: str, grid: Grid) -> AuthoringError:
    return AuthoringError(
        f"{what} passes the limit of {_MOST_CELLS * grid.cell**2:,.0f} m² at a Cell Size of "
        f"{grid.cell:.2g} m. Raise Cell Size (it counts up to half of Agent Radius), or paint "
        "just the part where people walk instead of marking or detecting all of it."
    )


def require_within_limit(stroke: Stroke, grid: Grid) -> None:
    if tiles_at_least(stroke, grid) > MOST_TILES:
        raise _too_large("A stroke of paint", grid)


def _for_wheels(scenario: Scenario, wheels: Wheels) -> Scenario:
    """An escalator that ends where it starts gives no ride, and the lifts keep their numbers."""
    usual = scenario.ground
    ground = replace(
        usual,
        agent_radius=max(wheels.radius, usual.agent_radius),
        max_step=min(wheels.step, usual.max_step),
        max_slope=min(STEEPEST, usual.max_slope),
    )
    links = tuple(link if link.lift else replace(link, end=link.start) for link in scenario.links)
    return replace(scenario, ground=ground, links=links)


class Ground:
    """Keep one for a scene, and ask it again whenever anything has changed."""

    def __init__(self) -> None:
        self.tiles_built = 0
        self.blocked: list[Array] = []  # the `Tile.blocked` of the last surface
        self.ceilings = 0  # those of the last surface; see `headroom`
        self._builder: TileBuilder | None = None
        self._tiles: OrderedDict[Any, Tile] = OrderedDict()
        self._strokes: dict[Any, _Painted] = {}
        self._strokes_seen = 0
        self._fixed: tuple[Scenery, frozenset[int], _Triangles] | None = None
        self._pool = CellPool()
        self._wheeled: dict[Wheels, Ground] = {}

    def surface(
        self,
        scenario: Scenario,
        moved: Moved | None = None,
        reshaped: Reshaped | None = None,
        headroom: float | None = None,
        wheels: Wheels | None = None,
    ) -> Surface:
        """Pieces may be given another matrix or shape than the scenery's, or None to be gone.

        `headroom` is in place of the Agent Height. Only tiles where it matters are built for it.
        """
        if wheels:
            ground = self._wheeled.setdefault(wheels, Ground())
            surface = ground.surface(_for_wheels(scenario, wheels), moved, reshaped, headroom)
            # The distances between people still go by the usual radius.
            return surface._replace(radius=float(scenario.ground.agent_radius))
        steps = self.building(scenario, moved, reshaped, headroom)
        return next(step for step in steps if isinstance(step, Surface))

    def building(
        self,
        scenario: Scenario,
        moved: Moved | None = None,
        reshaped: Reshaped | None = None,
        headroom: float | None = None,
    ) -> Iterator[float | Surface]:
        """Yields the share done after each tile that had to be built, and at last the surface."""
        grid, scenery, moved = Grid.of(scenario.ground), scenario.scenery, moved or {}
        if self._builder is None or self._builder.grid != grid:
            self._builder, self._fixed = TileBuilder(grid), None
            self._tiles.clear()
            self._strokes.clear()
        pieces, reshaped = scenery.pieces, reshaped or {}
        placed = [(i, pieces[i], at) for i, at in moved.items() if i not in reshaped]
        placed = [(i, piece, at) for i, piece, at in placed if at is not None]
        movers = [transformed(piece.shape.box, at) for _, piece, at in placed]
        for index, shape in reshaped.items():
            if shape and (at := moved.get(index, pieces[index].matrix)) is not None:
                placed.append((index, replace(pieces[index], shape=shape), at))
        soups = (
            self._fixed_triangles(scenery, frozenset({*moved, *reshaped}), grid),
            _Triangles(soup_of(placed, grid), scenery, grid),
        )
        strokes = self._painted(scenario.strokes, grid)
        keys = soups[0].ground.union(soups[1].ground, *(stroke.ground for stroke in strokes))
        if len(keys) > MOST_TILES:
            raise _too_large("The ground", grid)
        paint: dict[int, list[_Painted]] = {}
        for stroke in strokes:
            for key in stroke.dabs:
                paint.setdefault(key, []).append(stroke)
        for soup in soups:
            soup.bin(keys)
        ordered, tiles, cells = np.array(sorted(keys), np.int64), [], 0
        usual, self.ceilings = float(scenario.ground.agent_height), 0
        for key in ordered.tolist():
            bins = [soup.bins.get(key, _NO_TRIANGLES) for soup in soups]
            here = paint.get(key, ())
            signature = (key, bins[0][1], bins[1][1], *[stroke.number for stroke in here])
            built = self.tiles_built
            tile = self._tile(signature, usual, soups, here)
            self.ceilings |= tile.ceilings
            if headroom and (own := alike(tile.ceilings, usual, headroom)) != usual:
                tile = self._tile(signature, own, soups, here)
            if self.tiles_built > built:
                yield len(tiles) / len(keys)
            tiles.append(tile)
            cells += tiles[-1].cell_count
            if cells > _MOST_CELLS:
                raise _too_large("The ground of all storeys together", grid)
        while len(self._tiles) > len(keys) + _SPARE_TILES:
            self._tiles.popitem(last=False)
        grid = grid.under(headroom or usual)
        surface, counts = assemble(ordered, tiles, scenario.links, grid, self._pool)
        judge_parts(surface, counts, scenario, movers)
        self.blocked = [tile.blocked for tile in tiles]
        yield surface

    def _tile(
        self,
        signature: tuple[int, ...],
        headroom: float,
        soups: Sequence[_Triangles],
        paint: Sequence[_Painted],
    ) -> Tile:
        key, name = signature[0], (signature, headroom)
        if name in self._tiles:
            self._tiles.move_to_end(name)
        else:
            assert self._builder
            triangles = [soup.soup[soup.bins.get(key, _NO_TRIANGLES)[0]] for soup in soups]
            dabs = [np.empty((0, RULE.stop)), *(stroke.dabs[key] for stroke in paint)]
            column, row = tile_places(np.array(key))
            self._tiles[name] = self._builder.build(
                int(column), int(row), np.concatenate(triangles), np.concatenate(dabs), headroom
            )
            self.tiles_built += 1
        return self._tiles[name]

    def _fixed_triangles(self, scenery: Scenery, moved: frozenset[int], grid: Grid) -> _Triangles:
        if self._fixed is None or self._fixed[0] is not scenery or self._fixed[1] != moved:
            placed = [
                (i, p, p.matrix)
                for i, p in enumerate(scenery.pieces)
                if p.present and i not in moved
            ]
            self._fixed = (scenery, moved, _Triangles(soup_of(placed, grid), scenery, grid))
        return self._fixed[2]

    def _painted(self, strokes: tuple[Stroke, ...], grid: Grid) -> list[_Painted]:
        keys = [(s.kind, s.points.tobytes(), s.radius, s.cost, s.timer) for s in strokes]
        for key, stroke in zip(keys, strokes, strict=True):
            if key not in self._strokes:
                require_within_limit(stroke, grid)
                ground = dabs_by_tile(stroke, grid, 0.0) if makes_ground(stroke) else ()
                dabs = dabs_by_tile(stroke, grid, grid.apron * grid.cell)
                self._strokes_seen += 1
                self._strokes[key] = _Painted(self._strokes_seen, dabs, frozenset(ground))
        self._strokes = {key: self._strokes[key] for key in keys}
        return [self._strokes[key] for key in keys]
