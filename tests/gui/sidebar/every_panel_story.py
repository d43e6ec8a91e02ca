"""Every panel is drawn, open, in a scene that gives it something to show."""

import os

import bpy
import numpy as np
from ivihumans import api
from libraries import write_captures
from sets import box, floor

ops = bpy.ops.ivihumans


def watch_panels(drawn):
    """Returns their names, parents first."""
    panels = [getattr(bpy.types, name) for name in dir(bpy.types) if "IVIHUMANS_PT_" in name]

    def depth(panel):
        parent = getattr(panel, "bl_parent_id", "")
        return 1 + depth(getattr(bpy.types, parent)) if parent else 0

    def watched(draw):
        def noting(self, context):
            drawn.add(type(self).__name__.removeprefix("IVIHUMANS_PT_"))
            draw(self, context)

        return noting

    for panel in panels:
        panel.draw = watched(panel.draw)
    return [panel.__name__.removeprefix("IVIHUMANS_PT_") for panel in sorted(panels, key=depth)]


def picture(name):
    image = bpy.data.images.new(name, 64, 32)
    image.pixels.foreach_set(np.full(64 * 32 * 4, 0.8, np.float32))
    return image


def story(window):
    scene, drawn = bpy.context.scene, set()
    names = watch_panels(drawn)
    yield from window.show_panels(*names)

    api.set_walkable(floor(10, 8))
    bench = box("Bench", (2, 2, 0), (3.5, 2.5, 0.45))
    api.make_smart([bench], "BENCH")
    door = api.add_key_location("Door", (4, -2, 0))
    ana = api.add_agent("Ana", (0, 0, 0), route=[door, door])
    crowd = api.populate("Crowd", count=3)
    api.add_need("Human", "tiredness")
    api.add_reaction("Human", "FLEE", "danger")
    api.add_step(ana, "WAIT", seconds=1)
    api.add_cue(ana, "WAVE", 0)
    api.set_voice(ana, "SILENT")
    api.add_line(ana, "Hello.", 0)
    api.set_screenplay("Ana: Hello.")
    api.story_to_panels()
    api.set_aids(ana, kind="PRAM")
    api.set_aids(crowd, suitcases=1.0)
    api.simulate(1)
    api.bake(agents=[ana])
    takes = write_captures(window.output / "takes", walk=1.3)
    (takes / "jump.amc").touch()
    api.set_motion_library("FOLDER", takes)
    api.analyse_motions()
    armature = bpy.data.objects.new("Character", api.baked_rig(ana).data.copy())
    scene.collection.objects.link(armature)
    scene.ivihumans_sketch.image = picture("Board")
    api.add_tennis((40, 0, 0))
    panorama = api.add_panorama("Yard", picture("Yard"))
    posed = api.add_posed_person("Dev", (-3, 2, 0))
    for obj in (bench, door, ana, crowd, posed, panorama, armature):
        bpy.context.view_layer.objects.active = obj
        window.area.tag_redraw()
        yield from window.settle()
    yield from window.call(ops.map_bones)
    os.environ["IVIHUMANS_PACKS"] = os.environ["PEOPLE"]
    window.area.tag_redraw()
    yield from window.settle()
    with window.context():
        bpy.ops.wm.call_panel(name="IVIHUMANS_PT_overlays")
    yield from window.settle()
    assert not set(names) - drawn, set(names) - drawn
