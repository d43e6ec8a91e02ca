import pytest


@pytest.fixture
def shot(scene):
    """A red card that crosses a small picture from left to right in frames 11 to 16."""
    import bpy
    from sets import box

    card = box("Card", (-0.5, -0.5, 0), (0.5, 0.5, 0.01))
    red = bpy.data.materials.new("Red")
    if bpy.app.version < (5, 0):
        red.use_nodes = True
    shader = red.node_tree.nodes["Principled BSDF"].inputs
    shader["Base Color"].default_value = shader["Emission Color"].default_value = (1, 0, 0, 1)
    shader["Emission Strength"].default_value = 1
    card.data.materials.append(red)
    for step in range(6):
        card.location.x = step - 2.5
        card.keyframe_insert("location", frame=11 + step)
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location.z = 5
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 6
    scene.frame_start, scene.frame_end = 11, 16
    scene.render.resolution_x, scene.render.resolution_y = 60, 20
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 2, False
    scene.view_settings.view_transform = "Standard"
    return scene
