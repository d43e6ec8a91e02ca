"""The state of a walk: what it has seen, and what must hold after every step."""

import sys
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from random import Random

import bpy
from ivihumans.ivihumans_addon.blender.features.net.joining import current_visit
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from snapshots import by_name, differences, snapshot

from .peers import Peers
from .watching import Watch

_MIRROR = "ivihumans_mirror"
_BOOKMARK = ".Walk"
SETTLED = ("ivihumans.agent.id",)  # Saving stores the id that a copy was already going by.
_ALWAYS_HIDDEN = (".IViHumans Stock", "IViHumans Set Aside")
# A run lays an untouched crowd out again if its settings have changed, and would after an undo.
_LAYOUT = ("ivihumans_crowds.laid_", "ivihumans_crowds.heeded", ": mesh.")
# As with Blender's own tool settings, changing these is no undo step.
_TOOL_SETTINGS = ("ivihumans.brush.", "ivihumans.overlays.", "ivihumans_story.mistakes", ".active_")


class Walk:
    def __init__(self, window, start):
        """`start` is the file that is open. The walk never writes to it."""
        self.window, self.folder, self.start = window, start.parent, start
        self.random, self.peers = Random(0), Peers(start)
        self.faults, self.done, self.seconds = [], Counter(), Counter()
        self.tried, self.missed, self.watch = Counter(), Counter(), Watch(self._returned)
        self.library = {}
        self._number, self._doing, self._marked, self._last = 0, "", {}, {}
        self._log = window.output / "steps.txt"
        self._log.write_text("")
        # Blender hands it what is raised in a panel, a timer or a handler.
        sys.excepthook = lambda *error: self.fault("".join(traceback.format_exception(*error)))

    @property
    def scene(self):
        return self.window.window.scene

    @property
    def view_layer(self):
        return self.window.window.view_layer

    def running(self):
        """Our modal operators in the main window, the latest first."""
        names = (each.bl_idname for each in self.window.window.modal_operators if each)
        return [name.removeprefix("IVIHUMANS_OT_") for name in names if "IVIHUMANS_OT_" in name]

    def say(self, text):
        self._doing = self._doing or text.split()[0]
        with self._log.open("a") as log:
            print(self._number, text, file=log)

    def fault(self, text):
        self.faults.append(f"Step {self._number}, {self._doing}: {text}")
        self.say(f"FAULT {text}")

    def authoring(self, identify=by_name):
        """Without the host's set, of which a guest has only a passing copy."""
        theirs = [each for each in (*bpy.data.scenes, *bpy.data.objects) if _MIRROR in each]
        found = snapshot(identify)
        for block in theirs:
            found.pop(identify(block), None)
        return found

    def compare(self, before, after, what, but=()):
        but = ("ivihumans.format_version was 'default'", *but)
        found = differences(before, after)
        if any("laid_by was" in each for each in found):
            but += _LAYOUT
        if lines := [each for each in found if not any(b in each for b in but)]:
            self.fault(f"{what} changed the authoring:\n  " + "\n  ".join(lines[:12]))

    @contextmanager
    def unchanged(self, what, identify=by_name, but=()):
        # What a guest has added goes to its own scene as it leaves.
        but = (*but, "objects differ") if current_visit() else but
        before = self.authoring(identify)
        yield
        self.compare(before, self.authoring(identify), what, but)

    def bookmark(self):
        """Number the coming undo step, in the file, and remember the authoring that it holds."""
        holder = bpy.data.texts.get(_BOOKMARK) or bpy.data.texts.new(_BOOKMARK)
        holder["number"] = len(self._marked)
        self._marked[holder["number"]] = self._last = self.authoring()

    def push_undo(self):
        self.bookmark()
        with self.window.context():
            bpy.ops.ed.undo_push(message="Walk")

    @property
    def at_bookmark(self):
        return bpy.data.texts[_BOOKMARK]["number"]

    def check_bookmark(self, what):
        self._last = self.authoring()
        but = ("objects differ",) if self.peers.have_been_visited else ()
        self.compare(self._marked[self.at_bookmark], self._last, what, but)

    def _returned(self, name, operator, result):
        if "FINISHED" in result:
            self.done[name] += 1
            if "UNDO" in operator.bl_options:
                self.bookmark()

    def step(self, number, move):
        self._number, self._doing, began = number, "", time.process_time()
        yield from move(self)
        if self.watch.shows_error:
            self.watch.shows_error = False
            yield from self.window.key("ESC")
        yield from self.peers.catch_up(self.window)
        if (now := self.authoring()) != self._last:
            self.compare(self._last, now, "With no undo step, it", self._unpushed())
            self.push_undo()
        if not live_run():
            self._check_put_back()
        self.seconds[self._doing] += time.process_time() - began

    def _unpushed(self):
        adjusting = ("ivihumans_sketch.corners", "ivihumans_sketch.ruler", "use_ruler")
        others = ("objects differ", "ivihumans_sketch.projector")
        return (*_TOOL_SETTINGS, *adjusting, *SETTLED, *others)

    def _check_put_back(self):
        """The walk hides and mutes nothing, so only a run can have, or Freeze by design."""
        left = [each for each in bpy.data.collections if each.hide_viewport and each.users]
        left = [each for each in left if not each.name.startswith(_ALWAYS_HIDDEN)]
        left = [each for each in left if "ivihumans_frozen" not in each]
        for scene in bpy.data.scenes:
            layer, stills = scene.view_layers[0], scene.ivihumans_stills
            left += [obj for obj in layer.objects if obj and obj.hide_get(view_layer=layer)]
            if stills.frozen:
                baked = (c for c in scene.collection.children_recursive if "ivihumans_baked" in c)
                veiled = {*baked, *(row.object for row in stills.veiled)}
                left = [each for each in left if each not in veiled]
        curves = [(each, c) for each in bpy.data.actions if each.users for c in each.fcurves]
        left += {action for action, curve in curves if curve.mute}
        if left:
            self.fault(f"No run is going, but these are hidden or muted: {left}")

    def report(self):
        never = sorted(set(dir(bpy.ops.ivihumans)) - set(+self.done))
        slowest = ", ".join(f"{name} {each:.0f} s" for name, each in self.seconds.most_common(12))
        return "\n".join(
            [
                f"Never run successfully: {', '.join(never) or 'none'}",
                f"Done: {dict(sorted(self.done.items()))}",
                f"Processor time: {sum(self.seconds.values()):.0f} s; {slowest}",
                *self.faults,
            ]
        )
