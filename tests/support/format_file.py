"""Makes the file of today's format that every later version must open, and the record of it.

Run it with the oldest Blender that is supported, once for each format. It never replaces a file.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import bpy
import every_area
import ivihumans
import numpy as np
import zstandard
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.versions import FORMAT_VERSION
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from public_surface import stored_defaults
from snapshots import snapshot

FOLDER = Path(__file__).parent.parent / "blender" / "keeping" / "formats"


def gestures(take):
    for agent, cue, prop, action in cues_of(take):
        target = None if cue.target is None else cue.target.round(3).tolist()
        facing = action.parameters.get("facing")
        how = (cue.name, cue.sound, cue.side, cue.weight, cue.priority, facing, prop, target)
        yield f"{take.names[agent]} {action.verb} from {cue.start:.3f} to {cue.end:.3f} s {how}"


def facts():
    """Lines that say what the open file holds: its authoring, its take and its bake."""
    lines = [
        f"{owner}: {path} = {json.dumps(value, ensure_ascii=False)}"
        for owner, values in sorted(snapshot().items())
        for path, value in sorted(values.items())
        if "format_version" not in path
    ]
    take = api.stored_take()
    lines.append(f"Take: {take.seconds} s at {take.fps} fps with seed {take.seed}")
    lines += [f"Take: {e.time:.3f} s, {e.agent} {e.kind} {e.subject}" for e in take.events]
    lines += [f"Take: {name} has {len(rows)} rows" for name, rows in sorted(take.records.items())]
    lines += [f"Take: {line}" for line in gestures(take)]
    for frame in (1, 48, 96):
        bpy.context.scene.frame_set(frame)
        for name, position in zip(take.names, take.positions[frame - 1], strict=True):
            lines.append(f"Take: {name} is at {_rounded(position, 3)} on frame {frame}")
        for name in ("Ana", "Ben", "Guide"):
            head = api.baked_rig(name).matrix_world @ api.bone(name, "head").head
            lines.append(f"Bake: {name}'s head is at {_rounded(head, 2)} on frame {frame}")
    ben = bpy.data.objects["Ben"]
    lines.append(f"Take: Ben thinks {api.thought_at(ben, 12)}")
    lines.append(f"Take: the story has {len(api.references_of(take))} references")
    home, bpy.context.window.scene = bpy.context.scene, bpy.data.scenes["Tennis"]
    records = sorted(api.stored_take().records.items())
    lines += [f"Tennis take: {name} has {len(rows)} rows" for name, rows in records]
    lines += [f"Tennis take: {line}" for line in gestures(api.stored_take())]
    lines.append(f"Tennis take: the points are {api.tennis_score().points}")
    bpy.context.window.scene = home
    return lines


def _rounded(point, places):
    return (np.round(np.array(point, float), places) + 0.0).tolist()


def _write_without_folders(source, target):
    """Blender notes where each packed file came from."""

    def relative(match):
        return (b"//" + match[0].rsplit(b"/", 1)[1]).ljust(len(match[0]), b"\0")

    with zstandard.open(source) as file:
        folder = re.escape(tempfile.gettempdir().encode())
        plain = re.sub(folder + rb"/[ -~]+", relative, file.read())
    target.write_bytes(zstandard.compress(plain, 19))


def make(folder):
    blend = folder / f"format_{FORMAT_VERSION}.blend"
    if blend.exists():
        sys.exit(f"{blend} is there already, and must stay as it is.")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    ivihumans.register()
    with tempfile.TemporaryDirectory() as scratch:
        made = every_area.make(Path(scratch) / blend.name)
        home = bpy.context.scene
        every_area.add_tennis_scene()
        bpy.context.window.scene = home
        bpy.ops.wm.save_mainfile(compress=True)
        _write_without_folders(made, blend)
        shutil.copy(made.with_name("wave.bvh"), folder)
        # From the scene as it was authored, and so not by the reading that it is to test.
        blend.with_suffix(".txt").write_text("\n".join(facts()) + "\n", encoding="utf-8")
        defaults = "\n".join(sorted(stored_defaults())) + "\n"
        blend.with_name(f"{blend.stem}_defaults.txt").write_text(defaults, encoding="utf-8")


if __name__ == "__main__":
    make(FOLDER)
