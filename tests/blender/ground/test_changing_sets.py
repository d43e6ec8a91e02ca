"""Particles, instances that appear later, and patterns that clear or displace a surface."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness import changed_since_take
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.core.perception.embree import EmbreeCaster
from ivihumans.ivihumans_addon.core.world.stage import Stage
from sets import add_camera, box, mesh_object
from shading import Nodes, geometry_nodes, material
from shoots import hall, walker


def emitter(size, count, **settings):
    """Crates that slide across the hall, along Y."""
    corners = [(-3, -3, 0.6), (3, -3, 0.6), (3, -3, 0.7), (-3, -3, 0.7)]
    obj = mesh_object("Chute", corners, [(3, 2, 1, 0)])
    obj.show_instancer_for_render = False
    own = obj.modifiers.new("Crates", "PARTICLE_SYSTEM").particle_system.settings
    own.render_type, own.effector_weights.gravity = "OBJECT", 0
    own.instance_object = box("Crate", (-0.5, -0.5, -0.5), (0.5, 0.5, 0.5))
    own.instance_object.location.z = -50
    defaults = {"frame_start": -3, "frame_end": 30, "lifetime": 25, "normal_factor": 3}
    for name, value in (defaults | settings | {"count": count, "particle_size": size}).items():
        setattr(own, name, value)
    return own


def followed(steps):
    """Yields the stage after each."""
    hall()
    walker("Ana", (5, 3))
    run = Run(bpy.context, live=True)
    try:
        for _ in range(steps):
            run.step(bpy.context)
            yield run.simulation.stage
    finally:
        run.close()


def instances():
    graph = bpy.context.evaluated_depsgraph_get()
    return [each.matrix_world.translation[:] for each in graph.object_instances if each.is_instance]


@pytest.mark.slow
def test_particles_are_where_they_render_from_birth_to_death(scene):
    scene.render.fps, counts = 30, set()
    emitter(0.8, 12)
    for stage in followed(60):
        pairs = zip(stage.scenery.things, stage.centres, strict=True)
        known = [at for thing, at in pairs if "/" in thing.name and np.isfinite(at).all()]
        known, shown = (
            np.reshape(sorted(map(tuple, each)), (-1, 3)) for each in (known, instances())
        )
        assert known == pytest.approx(shown, abs=0.002)
        counts.add(len(shown))
    assert 0 in counts and max(counts) > 7


@pytest.mark.slow
def test_snow_is_no_obstacle_and_a_still_scatter_is_known_to_all(scene):
    settings = emitter(0.02, 500)
    assert len(read_scenery(bpy.context).scenery.pieces) == 1
    settings.particle_size, settings.count, settings.physics_type = 0.8, 5, "NO"
    settings.frame_start, settings.frame_end, settings.lifetime = 0, 0, 1000
    assert [piece.animated for piece in read_scenery(bpy.context).scenery.pieces] == [False] * 6


@pytest.mark.slow
def test_a_change_to_particles_outdates_the_take(scene, tmp_path):
    hall(), walker("Ana", (5, 3)), emitter(0.8, 4)
    api.simulate(0.5)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "crates.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "crates.blend"))
    assert changed_since_take(bpy.context) == []
    bpy.data.particles[0].lifetime = 9
    assert "the set's animation" in changed_since_take(bpy.context)


@pytest.mark.slow
@pytest.mark.parametrize("posts", [12, 50])
def test_a_fence_of_instances_that_appear_is_walked_round(scene, posts):
    def fence(n, _own):
        late = n(
            "Math",
            {0: n("GeometryNodeInputSceneTime", out="Frame"), 1: 6},
            operation="GREATER_THAN",
        )
        line = n(
            "GeometryNodeMeshLine",
            {"Count": posts, "Start Location": (0, 1.5, 1), "Offset": (0, -3 / (posts - 1), 0)},
        )
        post = n("GeometryNodeMeshCube", {"Size": (0.1, 0.1, 2)})
        return n(
            "GeometryNodeInstanceOnPoints", {"Points": line, "Selection": late, "Instance": post}
        )

    hall()
    geometry_nodes(mesh_object("Fence", [(0, 0, 0)], []), fence)
    walker("Ana", (-4, 0), (2, 0), senses=False)
    path = api.simulate(6).positions[:, 0]
    assert np.abs(path[np.abs(path[:, 0]) < 0.1, 1]).min() > 1.65 and path[-1, 0] > 1.4


def screen(alpha):
    """4 m by 2 m, across X = 2. It glows where it is not clear."""

    def surface(n):
        solid = n("Math", {0: alpha(n), 1: 0.5}, operation="GREATER_THAN")
        return n("MixShader", {0: solid, 1: n("BsdfTransparent"), 2: n("Emission")})

    obj = mesh_object("Screen", [(2, -2, 0), (2, 2, 0), (2, 2, 2), (2, -2, 2)], [(0, 1, 2, 3)])
    obj.data.materials.append(material(surface))
    return obj


def key(owner, name, *values):
    for frame, value in zip((1, 9), values, strict=True):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def drifting_noise(n):
    noise = n("TexNoise", {"Scale": 2, "Detail": 0}, noise_dimensions="4D")
    key(noise.node.inputs["W"], "default_value", 0, 3)
    return noise


def wiped_by_an_empty(n):
    bpy.context.scene.collection.objects.link(empty := bpy.data.objects.new("Wipe", None))
    key(empty, "location", (2, -1.2, 1), (2, 1.2, 1))
    empty.scale = (1.8, 1.8, 1.8)
    return n(
        "TexGradient",
        {0: n("TexCoord", out="Object", object=empty)},
        out=1,
        gradient_type="SPHERICAL",
    )


def keyed_in_a_group(n):
    tree = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketFloat")
    inner = Nodes(tree)
    shift = inner("VectorMath", {0: inner("NewGeometry")})
    key(shift.node.inputs[1], "default_value", (0.3, 0, 0), (0.3, 1, 0))
    inner("NodeGroupOutput", {0: inner("TexChecker", {0: shift, "Scale": 1}, out=1)}, out=None)
    return n("Group", node_tree=tree)


def by_a_property(n):
    for frame, bpy.data.objects["Screen"]["solid"] in ((1, 1.0), (9, 0.0)):
        bpy.data.objects["Screen"].keyframe_insert('["solid"]', frame=frame)
    return n("Attribute", out=2, attribute_type="OBJECT", attribute_name="solid")


def blocked(stage):
    """As the camera's pixels."""
    z, y = np.mgrid[:12, :24].reshape(2, -1)
    origins = np.stack([0 * y, 2 - (y + 0.5) / 6, (z + 0.5) / 6], axis=1)
    rays = np.tile([1.0, 0, 0], (len(y), 1)), np.full(len(y), 2.2)
    return EmbreeCaster(stage).cast(origins, *rays).thing >= 0


def rendered(scene, path):
    lens = add_camera((0, 0, 1), (1, 0, 1)).data
    lens.type, lens.ortho_scale, lens.clip_end = "ORTHO", 4, 2.2
    render, scene.cycles.filter_width = scene.render, 0.01
    render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    render.resolution_x, render.resolution_y, render.film_transparent = 24, 12, True
    render.image_settings.file_format, render.filepath = "OPEN_EXR", str(path)
    render.image_settings.color_mode = "RGBA"
    bpy.ops.render.render(write_still=True)
    return np.array(bpy.data.images.load(render.filepath).pixels)[3::4] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    "alpha", [drifting_noise, wiped_by_an_empty, keyed_in_a_group, by_a_property]
)
def test_sight_follows_a_pattern_as_cycles_draws_it(scene, tmp_path, alpha):
    screen(alpha)
    scene.frame_set(1)
    before = set(bpy.data.user_map())
    first = blocked(Stage(read_scenery(bpy.context).scenery))
    assert set(bpy.data.user_map()) == before
    *_, stage = followed(16)
    scene.frame_set(16)
    last, shown = blocked(stage), rendered(scene, tmp_path / "screen.exr")
    assert (last == shown).mean() > 0.93 and (first == shown).mean() < 0.8


@pytest.mark.slow
@pytest.mark.parametrize("by_material", [True, False])
def test_a_surface_follows_a_pattern_that_displaces_it(scene, tmp_path, by_material):
    """What swells towards the camera comes within its range."""
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=40,
        y_subdivisions=40,
        size=4.4,
        location=(2.2, 0, 1),
        rotation=(0, -np.pi / 2, 0),
    )
    obj = bpy.context.object
    if by_material:
        obj.data.materials.append(made := material(lambda n: n("Emission")))
        n, made.displacement_method = Nodes(made.node_tree), "BOTH"
        offset = n("Displacement", {"Height": drifting_noise(n), "Scale": 2})
        made.node_tree.links.new(
            offset, made.node_tree.get_output_node("ALL").inputs["Displacement"]
        )
    else:
        texture = obj.modifiers.new("Swell", "DISPLACE").texture = bpy.data.textures.new(
            "Clouds", "CLOUDS"
        )
        texture.noise_depth = 0
        key(texture, "noise_scale", 3.0, 1.0)
    scene.frame_set(1)
    first = blocked(Stage(read_scenery(bpy.context).scenery))
    *_, stage = followed(16)
    scene.frame_set(16)
    last, shown = blocked(stage), rendered(scene, tmp_path / "swell.exr")
    assert (last == shown).mean() > 0.97 and (first == shown).mean() < 0.8
