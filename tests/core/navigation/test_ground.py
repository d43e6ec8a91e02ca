"""What becomes ground."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.geometry import length_of
from ivihumans.ivihumans_addon.core.navigation.building import cell_pool
from ivihumans.ivihumans_addon.core.navigation.building.ground import Ground
from ivihumans.ivihumans_addon.core.navigation.grass import is_grass
from ivihumans.ivihumans_addon.core.navigation.queries import locate
from ivihumans.ivihumans_addon.core.navigation.surface import Standing
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.world.layout import GroundSettings
from ivihumans.ivihumans_addon.core.world.scenario import Agent, Scenario
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from solids import Set, placed
from walks import path, point, router, stroke


def detected(size=6):
    built = Set(Footing.DETECTED)
    built.floor((-size, -size), (size, size), footing=Footing.DETECTED)
    return built


def bare():
    built = Set()
    built.floor((-6, -6), (6, 6), footing=Footing.OBSTACLE)
    return built


def is_ground(surface, *at):
    return locate(surface, point(at)[None], 0.0, 0.1, int(Standing.KEPT))[0][0] >= 0


def area(surface):
    return surface.areas[surface.kept].sum()


def parts(surface):
    return len(np.unique(surface.part[surface.kept]))


def two_storeys(**stairs):
    built = detected()
    built.stairs(-4, 3, 4.2, 16, **stairs)
    built.box((0.48, -6, 2.68), (6, 6, 2.88))
    return built


def test_the_ground_is_the_floor_less_the_agents_radius():
    assert area(router(detected(5)).surface) == pytest.approx(9.6**2)
    assert area(router(detected(5), ground=GroundSettings(0.5)).surface) == pytest.approx(9.0**2)


@pytest.mark.parametrize("thickness", [None, 0.04])
def test_an_upstairs_goal_is_reached_by_the_stairs(thickness):
    way = path(two_storeys(thickness=thickness), (3, 0, 0), (3, 0, 2.88))
    assert way[-1] == pytest.approx((3, 0, 2.88), abs=0.01)
    climbing = way[(way[:, 2] > 0.4) & (way[:, 2] < 2.8)]
    assert len(climbing) > 3 and (np.abs(climbing[:, 1] - 3.6) < 0.42).all()


@pytest.mark.parametrize("turn", [0, 0.3, 0.785, 2.0])
@pytest.mark.parametrize(("rise", "going"), [(0.15, 0.33), (0.22, 0.22)])
def test_stair_treads_connect_at_any_angle(turn, rise, going):
    built, matrix = detected(), placed(turn=turn)
    built.stairs(0, -0.4, 0.4, 10, rise, going, matrix=matrix)
    built.box((10 * going, -1, 0), (10 * going + 2, 1, 10 * rise), matrix=matrix)
    top = matrix[:3, :3] @ (10 * going + 1, 0, 10 * rise)
    assert path(built, (0, -5), top)[-1] == pytest.approx(top, abs=0.01)


def test_a_spiral_stair_connects_over_itself():
    built = detected()
    for i in range(26):
        built.box(
            (0.1, -0.2, 0.18 * i + 0.13), (1.3, 0.2, 0.18 * i + 0.18), matrix=placed(turn=0.3 * i)
        )
    way = path(built, (4, 4), (0.8 * np.cos(7.2), 0.8 * np.sin(7.2), 4.5))
    turned = np.unwrap(np.arctan2(way[:, 1], way[:, 0])[way[:, 2] > 0.1])
    assert turned[-1] - turned[0] > 6.5


@pytest.mark.parametrize(("degrees", "climbs"), [(20, True), (43, True), (48, False)])
def test_a_ramp_is_walked_up_to_the_slope_limit(degrees, climbs):
    built, top = detected(), 2 * np.tan(np.radians(degrees))
    built.mesh([(0, -1, 0), (2, -1, top), (2, 1, top), (0, 1, 0)], [(0, 1, 2, 3)])
    built.floor((2, -1), (4, 1), top)
    assert (path(built, (-3, 0), (3, 0, top)) is not None) == climbs


@pytest.mark.parametrize(("height", "climbs"), [(0.15, True), (0.3, True), (0.33, False)])
def test_a_kerb_is_climbed_up_to_the_step_limit(height, climbs):
    built = detected()
    built.box((0, -6, 0), (6, 6, height))
    assert (path(built, (-3, 0), (3, 0, height)) is not None) == climbs


@pytest.mark.parametrize("turn", [0, 0.7])
@pytest.mark.parametrize(("height", "climbs"), [(0.15, True), (0.28, True), (0.5, False)])
def test_a_slanting_face_is_a_step_if_it_is_low_however_finely_it_is_cut(height, climbs, turn):
    face = [(0.7 * height * share, height * share) for share in np.linspace(0, 1, 12)]
    profile = [(-4, 0), *face, (4, height)]
    faces = [(i, i + 2, i + 3, i + 1) for i in range(0, 2 * len(profile) - 2, 2)]
    built, matrix = Set(Footing.WALKABLE), placed(turn=turn)
    built.mesh([(x, y, z) for x, z in profile for y in (-2, 2)], faces, matrix=matrix)
    ends = [matrix[:3, :3] @ end for end in ((-3, 0, 0), (3, 0, height))]
    assert (path(built, *ends) is not None) == climbs


def test_a_route_over_terrain_stays_on_it():
    def height(x, y):
        return 0.8 * np.sin(x / 2) * np.cos(y / 3)

    grid = [(x / 2, y / 2, height(x / 2, y / 2)) for y in range(41) for x in range(41)]
    faces = [(i, i + 1, i + 42, i + 41) for i in range(41 * 40) if i % 41 < 40]
    built = Set(Footing.DETECTED)
    built.mesh(grid, faces)
    way = path(built, (1, 1, height(1, 1)), (19, 17, height(19, 17)))
    middles = (way[1:] + way[:-1]) / 2
    assert np.abs(middles[:, 2] - height(*middles.T[:2])).max() < 0.04
    assert parts(router(built).surface) == 1


@pytest.mark.parametrize(("clearance", "passes"), [(1.7, False), (1.8, True), (2.1, True)])
def test_a_low_ceiling_is_cut_out(clearance, passes):
    built = detected()
    built.box((-1, -7, clearance), (1, 7, clearance + 0.2))
    assert (path(built, (-3, 0), (3, 0)) is not None) == passes


def test_table_tops_roofs_and_the_insides_of_solids_are_not_ground():
    built = detected(12)
    built.box((-11, -11, 0.7), (-6, -9, 0.75))
    built.box((-3, -11, 0), (3, -5, 4))
    for low, high in [((2, 2), (11, 2.2)), ((2, 10.8), (11, 11)), ((10.8, 2), (11, 11))]:
        built.wall(low, high)
    built.box((2, 2, 2.5), (11, 11, 2.7))
    surface = router(built).surface
    assert parts(surface) == 1 and is_ground(surface, 6, 6, 0)
    for stray in [(-8, -10, 0.75), (-8, -10, 0), (0, -8, 4), (0, -8, 0), (6, 6, 2.7)]:
        assert not is_ground(surface, *stray)


def test_a_room_keeps_its_floor_and_not_its_larger_roof():
    built = detected(3)
    built.box((-4, -4, 2.5), (4, 4, 2.7))
    assert area(router(built).surface) == pytest.approx(5.6**2)


def test_a_thick_block_of_land_is_walked_on_top():
    built = Set(Footing.DETECTED)
    built.box((-5, -5, -4), (5, 5, 0))
    surface = router(built).surface
    assert is_ground(surface, 0, 0, 0) and not is_ground(surface, 0, 0, -4)


def test_a_stage_is_ground_once_somebody_stands_on_it():
    built = detected()
    built.box((0, 0, 0), (3, 3, 1))
    assert not is_ground(router(built).surface, 1, 1, 1)
    assert is_ground(router(built, agents=(Agent(1, "Ana", point((2, 2, 1))),)).surface, 1, 1, 1)


def test_a_rug_and_a_sill_do_not_block_unless_the_author_says_so():
    for footing, passes in ((Footing.OBSTACLE, True), (Footing.BARRIER, False)):
        built = Set()
        built.floor((-6, -2), (6, 2))
        built.box((-2, -2, 0), (2, 2, 0.02), footing=footing)
        built.mesh([(3, -2, 0), (3, 2, 0), (3, 2, 0.05), (3, -2, 0.05)], [(0, 1, 2, 3)])
        assert (path(built, (-5, 0), (5, 0)) is not None) == passes


def test_blades_are_grass_and_low_solids_and_sheets_are_not():
    random, built = np.random.default_rng(0), Set()
    feet = random.uniform(-1, 1, (50, 3)) * (1, 1, 0)
    blades = feet[:, None] + np.array([(-0.01, 0, 0), (0.01, 0, 0), (0, 0.1, 0.5)])
    built.mesh(blades.reshape(-1, 3), np.arange(150).reshape(-1, 3))
    built.box((0, 0, 0), (0.05, 0.05, 0.5))
    built.mesh([(0, 0, 0), (2, 0, 0), (2, 0, 0.5), (0, 0, 0.5)], [(0, 1, 2, 3)])
    assert [is_grass(piece.shape, piece.matrix) for piece in built.pieces] == [True, False, False]


def test_paint_makes_ground_in_detail_on_four_vertices():
    surface = router(bare(), strokes=(stroke("WALK", [(-4, 0), (4, 0)], 0.5),)).surface
    assert area(surface) == pytest.approx(8 + np.pi * 0.25, rel=0.02)
    assert is_ground(surface, 0, 0.45) and not is_ground(surface, 0, 0.55)


def test_later_paint_covers_earlier_and_erasing_removes_it():
    walk, across = stroke("WALK", [(-4, 0), (4, 0)], 1), [(0, -2), (0, 2)]

    def connected(*strokes):
        return path(bare(), (-3, 0), (3, 0), strokes=strokes) is not None

    assert not connected(walk, stroke("BLOCK", across, 0.05))
    assert not connected(walk, stroke("ERASE", across, 0.05))
    assert connected(stroke("BLOCK", across, 0.3), walk)
    erased = (stroke("BLOCK", [(0, -7), (0, 7)], 0.3), stroke("ERASE", [(0, 0)], 1))
    assert length_of(path(detected(), (-3, 0), (3, 0), strokes=erased)) == pytest.approx(6)


def test_paint_keeps_to_its_storey():
    surface = router(two_storeys(), strokes=(stroke("BLOCK", [(3, 0, 2.88)], 5),)).surface
    assert not is_ground(surface, 3, 0, 2.88)
    assert is_ground(surface, 3, 0, 0) and is_ground(surface, -1.5, 0, 0)


def test_a_patch_on_a_ten_kilometre_plane_costs_only_the_patch():
    built, ground = Set(), Ground()
    built.floor((-5000, -5000), (5000, 5000), footing=Footing.OBSTACLE)
    surface = ground.surface(Scenario(built.scenery, (stroke("WALK", [(4000, -3000)], 2),)))
    assert ground.tiles_built <= 4 and area(surface) == pytest.approx(4 * np.pi, rel=0.02)


def test_too_much_ground_is_refused_before_any_is_built():
    built, ground = Set(), Ground()
    built.floor((-5000, -5000), (5000, 5000), name="Desert")
    with pytest.raises(AuthoringError, match=r"'Desert' passes the limit.*Cell Size"):
        ground.surface(Scenario(built.scenery))
    with pytest.raises(AuthoringError, match="Cell Size"):
        ground.surface(Scenario(bare().scenery, (stroke("WALK", [(0, 0), (1e7, 0)], 1),)))
    assert ground.tiles_built == 0


def test_a_change_rebuilds_only_its_tiles_and_gives_what_a_fresh_build_does():
    built, ground = detected(15), Ground()
    crate = built.box((0, 0, 0), (1, 1, 1))
    scenery = built.scenery
    ground.surface(Scenario(scenery))
    everything = ground.tiles_built
    changed, moved = Scenario(scenery, (stroke("BLOCK", [(-7, -7)], 0.5),)), {crate: placed(1.5, 2)}
    updated, fresh = ground.surface(changed, moved), Ground().surface(changed, moved)
    assert 0 < ground.tiles_built - everything <= 5
    for name in ("x0", "y0", "x1", "y1"):
        assert np.array_equal(updated.regions[name], fresh.regions[name])
    assert np.array_equal(updated.portals, fresh.portals)
    assert is_ground(updated, 0.5, 0.5) and not is_ground(updated, 2, 2.5)


def cells_of(surface):
    sizes = surface.regions["columns"] * surface.regions["rows"]
    blocks = zip(surface.regions["first_cell"], sizes, strict=True)
    return np.concatenate([surface.cells[first : first + size] for first, size in blocks])


@pytest.mark.slow
def test_a_moving_obstacle_uses_the_same_memory_again_and_spoils_no_surface_in_use():
    built, ground, random = detected(4), Ground(), np.random.default_rng(0)
    built.stairs(-3, 2, 3.5, 8)
    crate = built.box((0, 0, 0), (1, 1, 1))
    scenario, poses = Scenario(built.scenery), [{crate: placed(x / 4, 0)} for x in range(-12, 8)]
    fresh = [cells_of(Ground().surface(scenario, pose)) for pose in poses]
    in_use, furthest = {}, 0
    for number in random.integers(len(poses), size=200).tolist():
        in_use[int(random.integers(3))] = number, ground.surface(scenario, poses[number])
        for held, surface in in_use.values():
            assert np.array_equal(cells_of(surface), fresh[held])
            furthest = max(furthest, surface.regions["first_cell"].max())
    assert furthest < 6 * len(fresh[0]) and ground.tiles_built <= 4 * len(poses)


def test_surfaces_outlive_a_pool_that_is_full(monkeypatch):
    monkeypatch.setattr(cell_pool, "_SPARE_CELLS", 0)
    built, ground = detected(4), Ground()
    crate = built.box((0, 0, 0), (1, 1, 1))
    scenario, poses = Scenario(built.scenery), [{crate: placed(x / 2, 0)} for x in range(-5, 5)]
    surfaces = [ground.surface(scenario, pose) for pose in poses * 2]
    assert len({id(surface.cells.base) for surface in surfaces}) > 2
    for surface, pose in zip(surfaces, poses * 2, strict=True):
        assert np.array_equal(cells_of(surface), cells_of(Ground().surface(scenario, pose)))
