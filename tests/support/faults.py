"""A sound scene, and the same with many mistakes at once."""

import bpy
import sets
from ivihumans import api


def sound_scene():
    """Ana walks across a room to a door. Returns her."""
    api.set_walkable(sets.floor(12, 12))
    api.add_key_location("Door", (5, 0, 0), exit=True)
    sets.add_camera((0, -9, 2))
    return api.add_agent("Ana", (-4, 0, 0), route=["Door"])


def textured(obj, path):
    material = bpy.data.materials.new("Paper")
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    image = material.node_tree.nodes.new("ShaderNodeTexImage").image = bpy.data.images.new(
        "Print", 4, 4
    )
    image.source, image.filepath = "FILE", str(path)
    obj.data.materials.append(material)


def faulty_scene():
    """Returns each mistake's severity, some words of its message, and the object to mend."""
    scene, ana = bpy.context.scene, sound_scene()
    bpy.data.objects.remove(scene.camera)
    api.set_walkable(sets.box("Island", (9, -2, -0.1), (13, 2, 0)))
    api.add_key_location("Shore", (11, 0, 0))
    nowhere = api.add_key_location("Nowhere", (0, 30, 0))
    unused = api.add_key_location("Attic", (0, 0, 9))
    bo = api.add_agent("Bo", (-4, 2, 0), route=["Shore", "Nowhere", "Cellar"])
    cy = api.add_agent("Cy", (0, -30, 0))
    lost = api.add_crowd("Lost", [(-30, y, 0) for y in range(5)])
    lift = api.add_link("Lift", (0, 4, 0), (0, 4, 20), "LIFT")
    crate = sets.box("Crate", (0, -4.2, 0), (0.4, -3.8, 1))
    di = api.add_agent("Di", (0.2, -4, 0))
    ed = api.add_agent("Ed", (2, 2, 0.8))
    ed.ivihumans_senses.profile = "Ghost"
    stool = sets.box("Stool", (11, 1, 0), (11.4, 1.4, 0.45))
    api.set_action(stool, "Sit", kind="SIT", slots=[(11.2, 1.2, 0.45, 0)])
    api.add_profile("Thirsty")
    api.add_need("Thirsty", "thirst")
    api.set_profile(di, "Thirsty")
    api.add_step(ana, "USE", crate)
    api.add_step(ana, "BEHAVIOUR", behaviour="juggle")
    ana.ivihumans_behaviour.steps.add().verb = "GO_TO"
    ana.ivihumans_bake.cues.add().act = "POINT"
    bo.ivihumans_bake.clips.add()
    bo.ivihumans_performers.streams.add()
    cy.ivihumans_speech.lines.add().text = "la " * 1000
    rig = bpy.data.objects.new("Stick", bpy.data.armatures.new("Stick"))
    scene.collection.objects.link(rig)
    di.ivihumans_bake.rig = rig
    api.set_screenplay("Ana: See [this|Vase].\nZed: Hello.")
    scene.ivihumans_story.planning.easy_walk = 900
    scene.ivihumans_sketch.live = True
    scene.ivihumans_render.filepath = "//film.mp4"
    textured(crate, "/no/such/print.png")
    return [
        ("ERROR", "Stop 3 of agent 'Bo' leads to 'Cellar'", bo),
        ("ERROR", "'Bo' cannot reach 'Shore'", bo),
        ("ERROR", "'Nowhere' is off the ground", nowhere),
        ("ERROR", "'Cy' is off the ground.", cy),
        ("ERROR", "4 more of its crowd", lost),
        ("ERROR", "'Lift' needs ground", lift),
        ("ERROR", "profile 'Ghost'", ed),
        ("ERROR", "Step 1 of agent 'Ana'", ana),
        ("ERROR", "Step 3 of agent 'Ana'", ana),
        ("ERROR", "Point at frame 0 has no target", ana),
        ("ERROR", "a clip with no action", bo),
        ("ERROR", "a stream with no file", bo),
        ("ERROR", "characters long", cy),
        ("ERROR", "'Stick' has no bone", rig),
        ("ERROR", "'Vase'", None),
        ("ERROR", "'Zed'", None),
        ("ERROR", "Longest Walk", None),
        ("ERROR", "The board has no level", None),
        ("ERROR", "starts from the .blend file", None),
        ("WARNING", "There is no picture", None),
        ("WARNING", "'Stick' has no mesh", rig),
        ("WARNING", "'Attic' is off the ground", unused),
        ("WARNING", "Nobody can reach key location 'Shore'", bpy.data.objects["Shore"]),
        ("WARNING", "'Di' stands inside 'Crate'", di),
        ("WARNING", "'Ed' is above the ground", ed),
        ("WARNING", "Slot 1 of 'Sit' on 'Stool'", stool),
        ("WARNING", "the need 'thirst'", None),
        ("WARNING", "behaviour 'juggle'", ana),
        ("WARNING", "has no camera", None),
        ("WARNING", "image 'Print' is missing", crate),
    ]
