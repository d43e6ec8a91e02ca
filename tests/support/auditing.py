"""Hearing, by Python's audit hooks, of what opening a file must never do."""

import sys
from contextlib import contextmanager

import bpy

_NEVER = ("socket.", "subprocess.", "os.system", "os.exec", "os.posix_spawn", "os.fork", "pickle.")
BAIT = "__import__('os').environ.setdefault('IVIHUMANS_BAIT', 'taken')"
_heard = []


def _audit(event, arguments):
    if _heard and (
        event.startswith(_NEVER)
        or (event == "import" and arguments[0] in ("cv2", "mediapipe"))
        or (event == "open" and str(arguments[0]).startswith("/dev/video"))
        or (event == "compile" and "IVIHUMANS_BAIT" in str(arguments[0]))
    ):
        _heard[0].append(event)


sys.addaudithook(_audit)


@contextmanager
def audited():
    """Gives the list of such events."""
    _heard[:] = [events := []]
    try:
        yield events
    finally:
        _heard.clear()


def switch_on_all_that_is_live(scene):
    """And put code in each stored name that stands for a script."""
    scene.ivihumans_sketch.live, scene.ivihumans_sketch.source = True, "CAMERA"
    scene.ivihumans_net.lockstep = bpy.context.window_manager.ivihumans_net.is_public = True
    scene.objects["Cup"].ivihumans_behaviour.actions[0].script = BAIT
    scene.objects["Ben"].ivihumans_behaviour.steps[0].name = BAIT
    scene.objects["Guide"].ivihumans_speech.voice = "AUTO"
    scene.ivihumans_story.screenplay.write(f"\nGuide: {BAIT}\n")
    for name in dir(scene):
        settings = getattr(scene, name) if name.startswith("ivihumans") else None
        for group in filter(None, (settings, getattr(settings, "overlays", None))):
            for rna in group.bl_rna.properties:
                shows = rna.identifier.startswith("show") or group != settings
                if shows and rna.type == "BOOLEAN":
                    setattr(group, rna.identifier, True)
