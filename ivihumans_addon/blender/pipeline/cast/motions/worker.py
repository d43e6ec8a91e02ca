"""The worker that analyses capture files in a second Blender, and puts the results in the cache."""

from pathlib import Path

import bpy

from .....core.motion.matching.analysis import Analysis, analyse
from .....core.motion.matching.folders import IMPORTED, Cache, analyse_file
from .....core.problems import AuthoringError
from ....base.background import carrying_out, progress_of
from ....base.importing import enable_importers, open_any
from ...rigs.clip_owners import likeliest_rig
from ..clips import read_action
from ..cues import ActionClip

READING = "reading.txt"  # in the job's folder: the file that a crash would be the fault of


def main() -> None:
    from ...... import register

    with carrying_out() as order:
        register()
        enable_importers()
        cache, paths = Cache(Path(order["cache"])), [Path(each) for each in order["files"]]
        reading = Path(order["home"], READING)
        for number, path in enumerate(paths):
            if cache.get(path) is None:
                progress_of(f"{path.name}, {number + 1} of {len(paths)}", number / len(paths))
                reading.write_text(str(number), "utf-8")
                imported = path.suffix.lower() in IMPORTED
                cache.put(path, _analyse_actions(path) if imported else analyse_file(path))


def _analyse_actions(path: Path) -> list[Analysis]:
    try:
        open_any(path, animated=True)
    except AuthoringError as error:
        return [Analysis.refused("", str(error))]
    rigs = {action: likeliest_rig(ActionClip(action), None) for action in bpy.data.actions}
    rigs = {action: rig for action, rig in rigs.items() if rig}
    found = []
    for action, rig in rigs.items():
        name = f": {action.name}" * (len(rigs) > 1)
        try:
            fit, poses, seconds = read_action(bpy.context.scene, action, rig)
            found.append(analyse(name, fit, poses, (len(poses.shift) - 1) / seconds))
        except AuthoringError as error:
            found.append(Analysis.refused(name, str(error)))
    return found or [Analysis.refused("", "It has no action on an armature.")]
