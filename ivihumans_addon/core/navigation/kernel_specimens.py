"""Specimen arguments for compiling the kernels of navigation ahead."""

from functools import partial

from ..specimen_arrays import array, b1, f4, f8, i2, i4, i8, u1, u8
from . import (
    following,
    neighbours,
    network,
    network_edges,
    queries,
    search,
    shaping,
    stepping,
    surface,
    trails,
    trees,
    walkers,
    wheeling,
)
from . import parameters as manners
from .building import assembly, floors, fragments, fringe, grid, paint, regions, soup, walls

SURFACE = surface.Surface(
    0.0,
    0.0,
    0.0,
    0.0,
    i8(1),
    i4(1),
    array(surface.REGION_RECORD),
    i2(2),
    array(surface.PORTAL_RECORD),
    i4(1),
    i4(1),
    array(surface.RIDE_RECORD),
    i4(1),
    u1(1),
)
_FRAGMENTS = fragments.Fragments(f8(2), i4(2), array(fragments.FRAGMENT_RECORD))
_GRID = grid.Grid(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0, 0)
_FLOORS = floors.Floors(i4(1), array(floors.FLOOR_RECORD), i4(2))
_CROWD = neighbours.Crowd(
    array(neighbours.SEEN_RECORD), i4(1), array(neighbours._PIN_RECORD), i4(1), 0
)
_SCRATCH = search.Scratch(array(search._POINT_RECORD), i4(1), i4(1))
_MOTION = stepping.Kinematics(
    array(walkers.WALKER_RECORD),
    f8(2),
    manners.default_manners(),
    array(neighbours.VIEW_RECORD),
    0,
    b1(1),
    f8(2),
    f8(2),
    f8(1),
)
_MOVING = wheeling.Moving(array(walkers.WALKER_RECORD), f8(2), f8(2), f8(2), f8(1))

CALLS = (
    partial(stepping.advance, SURFACE, _CROWD, _MOTION, (0, 0.0, 0), 0, 0),
    partial(stepping.advance_on_all_cores, SURFACE, _CROWD, _MOTION, (0, 0.0, 0)),
    partial(wheeling.wheel, SURFACE, array(wheeling.CART_RECORD), i8(1), _MOVING),
    partial(shaping.shape, SURFACE, f8(2), i8(1), 0.0),
    partial(search.search, SURFACE, _SCRATCH, f8(2), 0, 0),
    partial(trails._lay, f8(2), 0, array(walkers.WALKER_RECORD), i8(1), i8(1), b1(1)),
    partial(trails._try, SURFACE, f8(2), array(walkers.WALKER_RECORD), i8(1), b1(1)),
    partial(assembly._index_portals, SURFACE),
    partial(floors.find_floors, _FRAGMENTS, _GRID, _FLOORS),
    partial(floors.find_ceilings, _FRAGMENTS, _GRID),
    partial(floors.find_cliffs, _FLOORS, _GRID),
    partial(floors.join_floors, _FLOORS, _GRID),
    partial(fragments.polygon_room),
    partial(fragments.cut, _FRAGMENTS, f8(3)),
    partial(
        fringe.mark_fringe, array(surface.REGION_RECORD), array(surface.PORTAL_RECORD), i8(1), i8(1)
    ),
    partial(paint.apply_dabs, _FLOORS, f8(2), i8(1), _GRID),
    partial(regions.free_floors, _FLOORS, _GRID),
    partial(
        regions.merge_regions, _FLOORS, _GRID, i4(2), array(surface.REGION_RECORD), i2(2), i4(2)
    ),
    partial(
        regions.find_portals,
        array(surface.REGION_RECORD),
        i2(2),
        f8(2),
        _GRID,
        array(surface.PORTAL_RECORD),
    ),
    partial(soup._fill, f8(2), f4(2), i4(2), f8(2), 0, 0, _GRID),
    partial(soup.ground_tiles, f8(2), 0.0, 0),
    partial(soup._visit, f8(2), i8(1), i8(1), _GRID, i8(1), i4(1)),
    partial(soup._digest, u8(2), i4(1)),
    partial(walls.mark_near_ground, _FLOORS, _GRID, i4(1)),
    partial(walls.find_walls, _FRAGMENTS, _FLOORS, _GRID, i4(1), f8(3)),
    partial(following.clear_length, SURFACE, f8(2)),
    partial(neighbours.survey, _CROWD, array(walkers.WALKER_RECORD), f8(2), f8(2), f8(1), u1(1)),
    partial(network._samples, SURFACE, i8(1), 0.0),
    partial(network_edges.straight_costs, SURFACE, f8(2), i8(2)),
    partial(queries.height_at, SURFACE, 0, 0.0, 0.0),
    partial(queries.locate, SURFACE, f8(2), 0.0, 0.0, 0),
    partial(queries.walk_line, SURFACE, 0, 0.0, 0.0, 0.0, 0.0, 0.0),
    partial(queries.line_cost, SURFACE, 0, 0.0, 0.0, 0.0, 0.0, 0.0),
    partial(trees.costs_from, SURFACE, array(search._POINT_RECORD), f8(2), f8(1)),
    partial(trees.ways_from, SURFACE, array(search._POINT_RECORD), f8(2), f8(2)),
)
