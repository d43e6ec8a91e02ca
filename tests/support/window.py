"""Runs inside a windowed Blender, and drives it with simulated events.

A story is a generator function `story(window)`. Each `yield` lets Blender handle events and draw.
"""

import faulthandler
import importlib.util
import os
import runpy
import subprocess
import sys
import time
import traceback
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector


class Window:
    def __init__(self, output):
        self.output = output
        self.mouse = (800, 500)
        self.clicks = 0
        self._panels = {}

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    def region(self, kind="WINDOW"):
        return next(region for region in self.area.regions if region.type == kind)

    def context(self):
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region())

    def settle(self, turns=3):
        for _ in range(turns):
            yield

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            yield

    def event(self, kind, value, **modifiers):
        x, y = self.mouse
        self.window.event_simulate(kind, value, x=x, y=y, **modifiers)

    def key(self, kind, **modifiers):
        self.event(kind, "PRESS", **modifiers)
        yield
        self.event(kind, "RELEASE", **modifiers)
        yield from self.settle(2)

    def pixel(self, point):
        region = self.region()
        at = location_3d_to_region_2d(region, self.area.spaces.active.region_3d, point)
        return round(at.x) + region.x, round(at.y) + region.y

    def move(self, to):
        """To a window pixel (x, y), or over a point (x, y, z) of the scene."""
        self.mouse = tuple(to) if len(to) == 2 else self.pixel(to)
        self.event("MOUSEMOVE", "NOTHING")
        yield

    def click(self, at, **modifiers):
        self.clicks += 1
        yield from self.move(at)
        yield
        yield from self.key("LEFTMOUSE", **modifiers)

    def drag(self, points, button="LEFTMOUSE", **modifiers):
        yield from self.move(points[0])
        self.event(button, "PRESS", **modifiers)
        yield
        for point in points[1:]:
            yield from self.move(point)
        self.event(button, "RELEASE", **modifiers)
        yield from self.settle()

    def swipe(self, kind, across, up):
        """A trackpad's gesture. Blender gives its length as a move that ends at the pointer."""
        x, y = self.mouse
        for _ in range(2):
            yield from self.move((x - across, y - up))
        self.mouse = x, y
        self.event(kind, "NOTHING")
        yield from self.settle()

    def find(self, text, below=None):
        """The highest place that shows the text, `below` another. The sidebar comes first."""
        from screen_reading import places_of

        sidebar, pixels = self.region("UI"), (yield from self.pixels())
        top = sidebar.y + sidebar.height
        for words in filter(None, (below, text)):
            found = [(x, y) for x, y in places_of(pixels, words) if y < top]
            assert found, f"the window does not show {words!r}"
            x, y = min(found, key=lambda at: not 0 <= at[0] - sidebar.x < sidebar.width)
            top = y - 8
        return x, y

    def press(self, text, below=None):
        """A real click on the button, menu entry or panel heading that reads so."""
        yield from self.click((yield from self.find(text, below)))

    def type(self, text):
        for letter in text:
            if letter == "\n":
                yield from self.key("RET")
            else:
                self.event("A", "PRESS", unicode=letter)
                self.event("A", "RELEASE")
        yield from self.settle()

    def call(self, operator, **properties):
        """As its button would, with an undo step."""
        with self.context():
            result = operator("INVOKE_DEFAULT", True, **properties)
        yield from self.settle()
        return result

    def look(self, eye, target):
        view = self.area.spaces.active.region_3d
        back = Vector(eye) - Vector(target)
        view.view_perspective = "PERSP"
        view.view_location, view.view_distance = target, back.length
        view.view_rotation = back.to_track_quat("Z", "Y")
        yield from self.settle()

    def open_tab(self):
        self.area.spaces.active.show_region_ui = True
        yield from self.until(lambda: self.region("UI").active_panel_category != "UNSUPPORTED")
        self.region("UI").active_panel_category = "IViHumans"
        self.area.tag_redraw()
        yield from self.settle()

    def click_tab(self):
        """As `open_tab`, by a real click. Its name runs downwards."""
        from screen_reading import places_of

        yield from self.settle(10)  # The sidebar slides in.
        sidebar = self.region("UI")
        left = sidebar.x + sidebar.width - 30
        tabs = (yield from self.pixels())[:, left : left + 30]
        down, across = places_of(tabs[::-1].swapaxes(0, 1), "IViHumans")[0]
        yield from self.click((left + across, len(tabs) - down))

    def show_panels(self, *names):
        """Only these panels, and open. Blender has no way to unfold one from a script."""
        ours = [getattr(bpy.types, name) for name in dir(bpy.types) if "IVIHUMANS_PT_" in name]
        for panel in ours:
            bpy.utils.unregister_class(panel)
        self._panels |= {panel.__name__: panel for panel in ours}
        for name in names:
            panel = self._panels[f"IVIHUMANS_PT_{name}"]
            panel.bl_options = set()
            bpy.utils.register_class(panel)
        yield from self.settle()
        yield from self.open_tab()

    def maximise(self):
        with self.context():
            bpy.ops.screen.screen_full_area()
        yield from self.settle()

    def screenshot(self, name):
        self.area.tag_redraw()
        yield from self.settle()
        path = self.output / f"{name}.png"
        subprocess.run(["import", "-window", "root", str(path)], check=True)
        return path

    def pixels(self, name="pixels"):
        """A screenshot as (y, x, 3) from 0 to 1, indexed as `pixel` gives them."""
        import numpy as np

        image = bpy.data.images.load(str((yield from self.screenshot(name))))
        values = np.empty((image.size[1], image.size[0], 4), np.float32)
        image.pixels.foreach_get(values.ravel())
        bpy.data.images.remove(image)
        return values[..., :3]


def _load_add_on(root):
    spec = importlib.util.spec_from_file_location("ivihumans", root / "__init__.py")
    sys.modules["ivihumans"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.register()


def _play(script, output):
    window = Window(output)
    # With no GPU, smoothing edges is nine tenths of a redraw.
    bpy.context.preferences.system.viewport_aa = "OFF"
    yield from window.settle()
    yield from window.key("ESC")
    for obj in list(bpy.data.objects):
        bpy.data.objects.remove(obj)
    names = runpy.run_path(script)
    if names.get("COMPILED", True):
        sys.modules["ivihumans"].api.compile_kernels()
    yield from names["story"](window)


def main():
    faulthandler.enable()
    script, output, libraries = sys.argv[sys.argv.index("--") + 1 :]
    support = Path(__file__).parent
    sys.path += [libraries, str(support)]
    steps = _play(script, Path(output))

    def leave(code):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)

    def advance():
        try:
            if "ivihumans" not in sys.modules:
                _load_add_on(support.parent.parent)
            next(steps)
        except StopIteration:
            print("The story ended well.")
            leave(0)
        except BaseException:
            traceback.print_exc()
            subprocess.run(["import", "-window", "root", f"{output}/failure.png"], check=False)
            leave(1)
        return 0.02

    bpy.app.timers.register(advance, first_interval=0.3, persistent=True)


if __name__ == "__main__":
    main()
