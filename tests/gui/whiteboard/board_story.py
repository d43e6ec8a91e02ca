import subprocess

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.whiteboard import preview, projector
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run

FRAME = "polygon 60,50 580,50 580,350 60,350"
SHUT, OPEN = "line 320,50 320,350", "line 320,50 320,150 line 320,250 320,350"


def photograph(path, wall):
    """A board on a dark wall, seen askew."""
    draw = ["-size", "640x400", "xc:#e8e8e4", "-fill", "none", "-stroke", "#202028"]
    draw += ["-strokewidth", "5", "-draw", f"{FRAME} {wall}", "-stroke", "none"]
    draw += ["-fill", "#2341af", "-draw", "circle 150,200 165,200"]
    draw += ["-fill", "#8732a0", "-draw", "circle 520,200 535,200"]
    askew = ["-virtual-pixel", "gray", "-distort", "Perspective"]
    askew += ["0,0 70,40  640,0 590,20  640,400 610,380  0,400 40,350"]
    grain = ["-seed", "1", "-attenuate", "0.15", "+noise", "Gaussian"]
    subprocess.run(["convert", *draw, *askew, *grain, str(path)], check=True)


def board():
    return bpy.context.scene.ivihumans_sketch


def story(window):
    operators, path = bpy.ops.ivihumans, window.output / "board.jpg"
    photograph(path, SHUT)
    yield from window.maximise()
    yield from window.open_tab()
    yield from window.move((700, 500))
    board().live, board().people, board().length = True, 6, 16
    yield from window.call(operators.import_board, filepath=str(path))
    assert np.allclose(board().corners[:2], (70 / 640, 40 / 400), atol=0.003)
    assert "People 1" in bpy.data.objects and not preview.is_shown(bpy.context.scene)
    yield from window.show_panels("ground", "board", "board_reading", "board_pens", "board_live")
    yield from adjust(window)
    yield from project(window, path)


def adjust(window):
    operators, proposed = bpy.ops.ivihumans, board().corners[:]
    board().method = "GLOBAL"
    yield from window.until(lambda: preview.is_shown(bpy.context.scene))
    yield from window.screenshot("preview")
    board().method = "REGIONAL"

    def pixel(share):
        quad, region = preview.photo_quad(window.area), window.region()
        return np.int32(
            quad[0] + np.multiply(share, quad[2] - quad[0]) + (region.x, region.y)
        ).tolist()

    yield from window.call(operators.adjust_board)
    yield from window.drag([pixel(proposed[:2]), pixel((0.5, 0.5)), pixel((0.97, 0.5))])
    assert np.allclose(board().corners[:2], (0.97, 0.5), atol=0.005)
    yield from window.key("ESC")
    assert board().corners[:] == proposed and not preview.is_shown(bpy.context.scene)

    yield from window.call(operators.adjust_board)
    yield from window.key("R")
    yield from window.drag([pixel(board().ruler[:2]), pixel(proposed[:2])])
    yield from window.drag([pixel(board().ruler[2:]), pixel(proposed[6:])])
    board().length = 10
    shown = yield from window.pixels("adjust")
    assert (np.abs(shown - (0.75, 0.47, 0.12)).max(axis=2) < 0.1).sum() > 1000, "walls are tinted"
    width = board().floor.dimensions.x
    yield from window.key("RET")
    assert abs(board().floor.dimensions.y - 10) < 0.1
    with window.context():
        bpy.ops.ed.undo()
    yield from window.settle()
    assert board().floor.dimensions.x == width and not board().use_ruler


def project(window, path):
    operators = bpy.ops.ivihumans
    board().live, board().length = True, 16
    yield from window.call(operators.build_board)
    yield from window.call(operators.simulate)
    run = live_run()
    yield from window.until(lambda: run.simulation.time > 0.5)
    photograph(path, OPEN)
    walls = run.simulation.stage.drawings
    first = next(iter(walls.values())).shape
    yield from window.until(lambda: next(iter(walls.values())).shape is not first)
    yield from window.key("SPACE")
    assert run.paused and board().walls.hide_get()
    yield from window.screenshot("live")

    yield from window.call(operators.show_projector)
    screen, area = projector.window_and_area()
    region = next(each for each in area.regions if each.type == "WINDOW")

    def act(kind, value, share):
        x, y = region.x + share[0] * region.width, region.y + (1 - share[1]) * region.height
        screen.event_simulate(kind, value, x=round(x), y=round(y))
        yield from window.settle(2)

    assert projector.is_calibrating()
    yield from act("MOUSEMOVE", "NOTHING", (0.1, 0.1))
    yield from act("LEFTMOUSE", "PRESS", (0.1, 0.1))
    yield from act("MOUSEMOVE", "NOTHING", (0.3, 0.2))
    yield from act("LEFTMOUSE", "RELEASE", (0.3, 0.2))
    assert np.allclose(board().projector[:2], (0.3, 0.2), atol=0.005)
    yield from window.screenshot("calibrating")
    yield from act("C", "PRESS", (0.5, 0.5))
    shown = yield from window.pixels("projector")
    bodies = run.simulation.bodies
    spots = projector.spots(bpy.context.scene, bodies.position, bodies.heading).mean(axis=1)
    left, bottom = screen.x + region.x, screen.y + region.y
    shown = shown[bottom : bottom + region.height, left : left + region.width][::-1]
    x, y = np.int32(spots * (region.width, region.height)).T
    assert shown[y, x].min() > 0.9 and shown.mean() < 0.02
    yield from act("ESC", "PRESS", (0.5, 0.5))
    yield from window.until(lambda: len(bpy.context.window_manager.windows) == 1)

    assert live_run() is run and not projector.is_open()
    yield from window.call(operators.control_simulation, command="FINISH")
    assert not board().walls.hide_get()
    bpy.context.scene.frame_set(api.stored_take().frame_count)
    yield from window.screenshot("take")
