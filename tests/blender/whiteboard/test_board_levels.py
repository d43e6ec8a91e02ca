"""From files, images and strokes to a level in the scene."""

import os

import boards
import bpy
import cv2
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.demos.whiteboard.strokes import PenLine, add_pencil
from levels import SIZE, WIDTH, pixels_of, two_rooms, walled
from PIL import Image

PROBES = (240, 200), (240, 75), (50, 270), (430, 270), (120, 20), (120, 160)
AS_DRAWN = [True, False, True, False, True, False]
ALONE = {"length": WIDTH, "people": 0}


@pytest.mark.slow
def test_a_photo_becomes_clean_walls_a_floor_and_rooms_that_connect_as_drawn(scene, tmp_path):
    import bmesh
    import networkx

    maze, camera = boards.maze(4), boards.Camera(4)
    path = boards.save(tmp_path / "maze é.jpg", camera.shoot(boards.drawn(maze.ink)))
    ruler = cv2.perspectiveTransform(
        np.float32([[[0.5, 0.05], [0.5, 0.95]]]),
        cv2.getPerspectiveTransform(
            np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]), np.float32(camera.corners)
        ),
    )[0]
    walls = api.import_board(path, ruler=ruler, length=0.9 * 20, wall_height=2.5, people=0)
    assert walls.parent.dimensions[:2] == pytest.approx((32, 20), rel=0.01)
    assert walls.dimensions.z == pytest.approx(2.5)
    mesh = bmesh.new()
    mesh.from_mesh(walls.data)
    assert all(edge.is_manifold and edge.is_contiguous for edge in mesh.edges)
    tops = sum(face.calc_area() for face in mesh.faces if face.normal.z > 0.9)
    assert mesh.calc_volume(signed=True) == pytest.approx(2.5 * tops, rel=1e-3)
    assert len(mesh.faces) < 700 and {len(f.verts) for f in mesh.faces if not f.normal.z} == {4}
    rooms = networkx.Graph([pair for pair, door in maze.joined.items() if door])
    for (first, second), door in maze.joined.items():
        way = api.find_path(*(api.board_point(*boards.room(*each)) for each in (first, second)))
        connected = first in rooms and second in networkx.node_connected_component(rooms, first)
        assert (way is not None) == connected
        assert not connected or (np.linalg.norm(np.diff(way, axis=0), axis=1).sum() < 5) == door


def turned(path, picture):
    image = Image.fromarray(np.rot90(picture))
    image.getexif()[274] = 6
    image.save(path, exif=image.getexif(), quality=95)


def see_through(colour):
    def write(path, picture):
        cv2.imwrite(str(path), np.dstack([np.full_like(picture, colour), 255 - picture[..., 0]]))

    return write


KINDS = {
    "turned.jpg": turned,
    "grey.png": lambda path, picture: cv2.imwrite(str(path), picture[..., 0]),
    "palette.png": lambda path, picture: Image.fromarray(picture).convert("P").save(path),
    "dark on nothing.png": see_through(0),
    "light on nothing.png": see_through(255),
    "deep.png": lambda path, picture: cv2.imwrite(str(path), picture * np.uint16(257)),
    "deep grey.tif": lambda path, picture: cv2.imwrite(str(path), picture[..., 0] * np.uint16(257)),
    "chalk.jpg": lambda path, _: boards.save(path, two_rooms(True, (40, 60, 50), (220, 220, 210))),
    "48 megapixels.jpg": lambda path, picture: cv2.imwrite(
        str(path), cv2.resize(picture[..., 0], (8496, 5664))
    ),
}


@pytest.mark.slow
def test_every_kind_of_picture_gives_the_same_level(scene, tmp_path):
    for name, write in KINDS.items():
        write(tmp_path / name, two_rooms())
        walls = api.import_board(tmp_path / name, **ALONE)
        assert walled(api, walls, *PROBES) == AS_DRAWN, name
        assert walls.parent.dimensions[:2] == pytest.approx((18, 12), rel=0.01), name
    assert len(bpy.data.objects) == len(bpy.data.meshes) == 2
    api.import_board(tmp_path / "turned.jpg", **ALONE)
    scene.ivihumans_sketch.image.pack()
    (tmp_path / "turned.jpg").unlink()
    assert walled(api, api.build_board(), *PROBES) == AS_DRAWN


@pytest.mark.parametrize("deep", [False, True])
def test_an_image_painted_in_blender(scene, deep):
    image = bpy.data.images.new("Painted", *SIZE, float_buffer=deep)
    lines = two_rooms(True, (0, 0, 0), (255, 255, 255))
    image.pixels.foreach_set(
        np.dstack([lines[::-1] / 255, np.ones(SIZE[::-1])]).astype("f").ravel()
    )
    assert walled(api, api.import_board(image, **ALONE), *PROBES) == AS_DRAWN
    assert image.size[:] == SIZE and image.is_dirty


def test_grease_pencil_strokes_become_walls_where_they_were_drawn(scene):
    frame = PenLine([(0, 0), (12, 0), (12, 8), (0, 8), (0, 0)], 0x000000, 0.05)
    food = PenLine([(9, 2), (9.5, 2), (9.5, 2.3)], 0x10B030, 0.05)
    pencil = add_pencil({"Lines": {1: [frame, frame._replace(points=[(6, 0), (6, 6)]), food]}})
    pencil.location = 100, 50, 0
    bpy.context.view_layer.update()
    api.import_board(pencil, people=0)
    way = api.find_path((103, 52, 0), (108, 52, 0))
    assert 56.2 < way[:, 1].max() < 57
    assert bpy.data.objects["Food"].matrix_world.translation.xy[:] == pytest.approx(
        (109.3, 52.1), abs=0.2
    )
    pencil.rotation_euler.x = np.pi / 2
    bpy.context.view_layer.update()
    assert api.build_board().dimensions[:2] == pytest.approx((12.15, 8.15), abs=0.1)


@pytest.mark.slow
def test_pens_mean_food_danger_start_and_exit(scene, tmp_path):
    picture = two_rooms()
    dabs = {
        boards.BLUE: (80, 160),
        boards.GREEN: (180, 130),
        boards.RED: (350, 115),
        boards.PURPLE: (420, 60),
    }
    for colour, at in dabs.items():
        cv2.circle(picture, at, 12, colour, -1)
    walls = api.import_board(boards.save(tmp_path / "pens.png", picture), length=WIDTH, people=6)
    assert not any(walled(api, walls, *dabs.values()))
    assert len(bpy.data.objects["Food"].ivihumans_behaviour.actions["Eat"].slots) > 2
    take = api.simulate(40)
    assert np.abs(pixels_of(api, take.positions[0]) - (80, 160)).max() < 30
    did = {(event.kind, event.subject) for event in take.events}
    assert {("ate", "Food"), ("reacted to", "Danger"), ("left", "Exit 1")} <= did
    api.set_board(
        use_food=False, use_danger=False, use_start=False, food_colour=(0, 1, 0), people=0
    )
    assert walled(api, api.build_board(), *dabs.values()) == [True, True, True, False]
    assert "Food" not in bpy.data.objects and "People 1" not in bpy.data.objects


def test_bad_input_gets_a_message_and_the_last_walls_stay(scene, tmp_path):
    good = boards.save(tmp_path / "good.jpg", two_rooms())
    walls = api.import_board(good, **ALONE)
    (tmp_path / "notes.png").write_text("not a picture")
    (tmp_path / "empty.jpg").write_bytes(b"")
    (tmp_path / "half.jpg").write_bytes(good.read_bytes()[:3000])
    boards.save(tmp_path / "dot.png", two_rooms()[:2, :2])
    crossed = [(0, 0), (1, 1), (1, 0), (0, 1)]
    refused = [
        ("notes.png", {}, "'notes.png' is not a picture"),
        ("empty.jpg", {}, "'empty.jpg' is not a picture"),
        ("half.jpg", {}, "cut short"),
        ("missing.png", {}, "There is no file"),
        ("dot.png", {}, "too small"),
        ("good.jpg", {"corners": crossed}, "corners are crossed"),
        ("good.jpg", {"corners": [(0, 0)] * 4}, "corners are crossed"),
        ("good.jpg", {"corners": [(0, 0), (480, 0), (480, 320), (0, 320)]}, "in shares"),
        ("good.jpg", {"method": "BEST"}, "REGIONAL"),
        ("good.jpg", {"length": float("nan")}, "finite"),
        ("good.jpg", {"kind": "CAMERA"}, "camera has gone"),
    ]
    os.utime(good, (0, 0))
    for name, options, message in refused:
        with pytest.raises(api.AuthoringError, match=message):
            api.import_board(tmp_path / name, **options)
    assert [image.name for image in bpy.data.images] == ["good.jpg"]
    assert walled(api, api.build_board(), *PROBES) == AS_DRAWN
    unbuilt = [
        (np.full((99, 99, 3), 240, np.uint8), {}, "is blank"),
        (two_rooms(pen=boards.BLUE), {}, "the colour that means Start"),
        (two_rooms(), {"length": 900}, "would measure 900 by 600 m"),
        (two_rooms(), {"ruler": [(0.5, 0.5)] * 2}, "ruler has no length"),
    ]
    for picture, options, message in unbuilt:
        with pytest.raises(api.AuthoringError, match=message):
            api.import_board(boards.save(tmp_path / "next.png", picture), **options)
    assert walled(api, walls, *PROBES) == AS_DRAWN


def test_a_plans_door_swings_and_lettering_can_be_left_out(scene, tmp_path):
    plan = cv2.erode(two_rooms(), np.ones((5, 5)))
    cv2.ellipse(plan, (240, 100), (50, 50), 0, 270, 450, 0, 1)
    cv2.putText(plan, "Kitchen", (80, 160), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 0, 1)
    api.import_board(boards.save(tmp_path / "plan.png", plan), **ALONE)
    ends = api.board_point(0.25, 0.25), api.board_point(0.8, 0.25)
    assert api.find_path(*ends) is None
    api.set_board(thinnest=5)
    assert walled(api, api.build_board(), *PROBES) == AS_DRAWN and api.find_path(*ends) is not None
    assert not (np.ptp(api.preview_board(), axis=2) > 50)[140:170, 70:160].any()


def test_the_preview_follows_the_method(scene, tmp_path):
    shaded = np.uint8(two_rooms() * np.linspace(0.4, 1, SIZE[0])[:, None])
    whole = [(0, 0), (1, 0), (1, 1), (0, 1)]
    api.import_board(boards.save(tmp_path / "dim.png", shaded), corners=whole, tidy=False, **ALONE)

    def tinted():
        return np.ptp(api.preview_board(), axis=2) > 50

    assert tinted()[200, 240] and not tinted()[160, 60]
    api.set_board(method="GLOBAL")
    assert tinted()[160, 60]


@pytest.mark.slow
@pytest.mark.parametrize("photo", ["whiteboard_glare", "whiteboard_thin_lines", "paper_maze"])
def test_a_real_photo_is_explored_without_crossing_a_line(scene, test_data, photo):
    from explored import explore

    crossings, spread, lines = explore(test_data / "drawings" / f"{photo}.jpg", 30)
    assert crossings == 0 and spread > 0.4 and lines > 0.99
    outside = [api.board_point(*each) for each in ((0.005, 0.3), (0.5, 0.995), (0.995, 0.5))]
    first = api.stored_take().positions[0, 0]
    assert all(api.find_path(first, each) is None for each in outside), "its frame is closed"
