import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.panorama.light import (
    brightest,
    direction,
    floor_light,
    light_map,
    with_sun,
)
from ivihumans.ivihumans_addon.core.panorama.projection import LinearDepth, Projection

SPHERE = Projection(2.0, 1.5, 25.0)
CYLINDER = Projection(np.pi, 1.5, 25.0, cylindrical=True, span=np.pi, horizon=0.6)


def test_the_ground_plane_lies_where_trigonometry_puts_it():
    # 45 degrees down, and a quarter turn to the left.
    assert SPHERE.on_floor(np.array([0.25, 0.25])) == pytest.approx([0, 1.5, 0])
    # The focal length is the picture's height, so half of that under the horizon falls by a half.
    assert CYLINDER.on_floor(np.array([1.0, 0.1])) == pytest.approx([0, -3, 0])
    assert np.isinf(SPHERE.floor_distance(np.array([0.49, 0.5, 0.9]))).all()


def test_linear_depth_is_in_proportion_to_the_row_and_stays_on_the_ray():
    projection = Projection(6.0, 1.6, 25.0, cylindrical=True, linear=LinearDepth(2, 10, 0, 0.4))
    spots = np.array([(0.5, 0.0), (0.25, 0.1), (0.75, 0.3), (0.6, 0.4)])
    points = projection.on_floor(spots)
    assert np.hypot(*points[:, :2].T) == pytest.approx([2, 4, 8, 10])
    assert np.degrees(np.arctan2(points[:, 1], points[:, 0])) == pytest.approx([0, 90, -90, -36])
    focal = 6 / (2 * np.pi)
    assert points[:, 2] == pytest.approx((spots[:, 1] - 0.5) / focal * (2, 4, 8, 10) + 1.6)


@pytest.mark.parametrize(
    "projection", [SPHERE, CYLINDER, Projection(2.0, 1.6, 9.0, linear=LinearDepth(2, 8, 0.3, 0.45))]
)
def test_a_point_of_the_floor_shows_at_the_spot_that_it_came_from(projection):
    spots = np.random.default_rng(0).uniform((0.01, 0.01), (0.99, 0.44), (200, 2))
    assert projection.spots(projection.on_floor(spots)) == pytest.approx(spots)
    assert projection.dome_grid()[0][0] == pytest.approx(projection.floor_grid()[0][-1])


def test_a_sun_moves_light_without_adding_any():
    light = light_map(CYLINDER, np.full((16, 64, 3), 0.3), clipped=False)
    assert floor_light(light) == pytest.approx([0.3] * 3)
    sunny = with_sun(light, 0.6, direction(1.0, 0.7))
    assert floor_light(sunny) == pytest.approx([0.3] * 3)
    assert brightest(sunny) == pytest.approx((1.0, 0.7), abs=0.02)
