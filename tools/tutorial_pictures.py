"""Make the pictures of docs/guides/first-film.md by real clicks, in the Blender named by BLENDER.

That Blender loads this file again, and plays its `story`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import bpy

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/guides/first-film.md"

Steps = Generator[None, None, None]


def story(window: Any) -> Steps:
    bpy.context.preferences.view.show_tooltips = False
    yield from window.move((400, 500))
    yield from window.key("N")
    yield from window.click_tab()
    yield from _press(window, "Load Demo", "Empty Museum")
    yield from _picture(window, 1, "Load Demo")

    yield from _press(window, "Detect Ground", "Add Crowd", "Simulate")
    run = sys.modules["ivihumans"].api.viewport_run()
    yield from window.until(lambda: run.time > 2.5)
    yield from window.press("Pause")
    yield from _picture(window, 2, "Detect Ground", "Add Crowd")
    yield from window.press("Finish")
    yield from window.until(lambda: not window.window.modal_operators)

    yield from _add_guide(window)
    yield from _write_story(window)
    yield from _bake(window)


def _add_guide(window: Any) -> Steps:
    yield from _press(window, "Agents", "+")
    yield from window.click((0.2, -0.4, 0))
    yield from window.click((yield from window.find("Agent 1")), ctrl=True)  # as a double click
    yield from window.type("Guide\n")
    yield from _picture(window, 3, "+")
    yield from window.press("Agents")


def _write_story(window: Any) -> Steps:
    yield from _press(window, "Story", "Screenplay", "New")
    editor = next(area for area in window.window.screen.areas if area.type == "TEXT_EDITOR")
    yield from window.move((editor.x + 200, editor.y + 200))
    yield from window.key("A", ctrl=True)
    yield from window.type(PAGE.read_text(encoding="utf-8").split("```")[1].strip())
    yield from _press(window, "Off", "Follow and Cut")
    yield from _picture(window, 4, "Screenplay", "Follow and Cut")
    context: Any = bpy.context
    with context.temp_override(window=window.window, area=editor):
        bpy.ops.screen.area_close()


def _bake(window: Any) -> Steps:
    for button in ("Simulate Story", "Bake"):
        yield from window.press(button)
        yield from window.until(lambda: not window.window.modal_operators, 300)
    api = sys.modules["ivihumans"].api
    pointing = api.references_of(take := api.stored_take())[0]
    bpy.context.scene.frame_set(round((pointing.start + 0.5) * take.fps))
    yield from window.move((400, 500))
    yield from window.key("NUMPAD_0")
    yield from window.settle(20)
    yield from window.key("HOME")
    yield from _picture(window, 5, "Simulate Story", "Bake")


def _press(window: Any, *buttons: str) -> Steps:
    for button in buttons:
        yield from window.press(button)


def _picture(window: Any, number: int, *ringed: str) -> Steps:
    """The top of the viewport, with a ring round each of these labels."""
    yield from window.move((400, 500))
    command = ["convert", (yield from window.screenshot("step")), "-fill", "none"]
    command += ["-stroke", "#ffb020", "-strokewidth", "3"]
    for label in ringed:
        x, y = yield from window.find(label)
        y, half = window.window.height - y, 10 + 3.2 * len(label)
        command += ["-draw", f"roundrectangle {x - half},{y - 13} {x + half},{y + 12} 9,9"]
    width = window.area.x + window.area.width
    command += ["-crop", f"{width}x760+0+28", "+repage", "-quality", "82"]
    subprocess.run([*command, ROOT / "docs/images" / f"first-film-{number}.jpg"], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        player = ROOT / "tests" / "support" / "windowed.py"
        sys.exit(subprocess.run([sys.executable, player, __file__, folder], check=False).returncode)
