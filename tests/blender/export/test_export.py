"""Each format is imported again, and its vertices are compared with those that rendered."""

import json
import struct
import tempfile
from dataclasses import replace

import bpy
import numpy as np
import pytest
import sets
from footfalls import add_agents, import_character, take_for
from humanoids import humanoid
from instancing import add_crowd, record
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.export import job
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import walk
from scipy.spatial import cKDTree
from shading import geometry_nodes

FRAMES = (1, 12, 13, 20, 30, 31, 36)
CLOSE, SPECK = 0.001, 0.002  # metres


def rendered(frames=FRAMES, but=(), metres=1.0):
    """For each frame, the vertices of each mesh that is more than a speck."""
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        found.append([])
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            obj = each.object
            if obj.type == "MESH" and obj.data.polygons and not obj.hide_render:
                points = np.empty((len(obj.data.vertices), 3), np.float32)
                obj.data.vertices.foreach_get("co", points.ravel())
                matrix = np.array(each.matrix_world, np.float64) * metres
                points = points @ matrix[:3, :3].T + matrix[:3, 3]
                if obj.name not in but and np.ptp(points, axis=0).max() > SPECK:
                    found[-1].append(points)
    return found


def load(path):
    fps = bpy.context.scene.render.fps
    sets.fresh_scene().render.fps = fps
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    elif path.suffix.startswith(".usd"):
        bpy.ops.wm.usd_import(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def worst_gap(expected, found):
    """From any vertex to the nearest on the other side. glTF splits and reorders them."""
    assert list(map(len, found)) == list(map(len, expected))
    pairs = [(np.concatenate(a), np.concatenate(b)) for a, b in zip(expected, found, strict=True)]
    return max(cKDTree(a).query(b)[0].max() for pair in pairs for a, b in (pair, pair[::-1]))


def present(tracks, first, last):
    """From one frame to another only."""
    frames = np.arange(1, len(tracks.root) + 1)[:, None]
    posture = np.where((first <= frames) & (frames <= last), tracks.posture, Posture.ABSENT)
    return replace(tracks, posture=posture.astype(np.uint8))


def comings_and_goings(character):
    """Three play one character. Two people come late and two leave early, far from the origin."""
    agents = [*add_agents(3, character), api.add_agent("Zoë", (0, 5, 0))]
    api.add_cue(agents[3], "EXPRESSION", 0.5, expression="LAUGH")
    spans = [(1, 99), (13, 99), (1, 30), (13, 30)]
    walks = [walk(1.5, 1.3, 0.5, heading=n, at=(12 * n, -7 * n)) for n in range(4)]
    bpy.context.scene.frame_end = 36
    api.bake(take_for(agents, [present(w, *span) for w, span in zip(walks, spans, strict=True)]))
    return agents


def hang(obj, rig, bone):
    obj.parent, obj.parent_type, obj.parent_bone = rig, "BONE", bone


def state():
    """What an export would have to change, were it made in the open file."""
    objects = [
        (
            o.name,
            o.data,
            o.matrix_world.copy(),
            o.hide_viewport,
            [m.show_viewport for m in o.modifiers],
        )
        for o in bpy.data.objects
    ]
    blocks = set(bpy.data.user_map())
    return objects, blocks, bpy.context.scene.frame_current, bpy.data.filepath


@pytest.mark.slow
@pytest.mark.parametrize("ending", [".fbx", ".glb", ".usdc"])
def test_people_come_back_as_they_rendered(scene, tmp_path, ending):
    sets.floor()
    character = humanoid()
    thickened = bpy.data.objects["Skin"].modifiers.new("Thickened", "DISPLACE")
    thickened.strength = 0.02
    bpy.data.objects["Skin"].vertex_groups["mixamorig:Neck"].name = "No bone's"
    hang(spare := sets.box("Spare", (0, 0, 0), (1, 1, 1)), character, "mixamorig:Head")
    spare.hide_render = True
    agents = comings_and_goings(character)
    hang(sets.box("Hat", (0, 0, 0), (0.2, 0.3, 0.1)), api.baked_rig(agents[3]), "head")
    held = sets.box("Torch", (0, 0, 0), (0.1, 0.1, 0.3)).constraints.new("COPY_LOCATION")
    held.target, held.subtarget = character, "mixamorig:LeftHand"
    api.add_fix_layer(agents[0])
    character.location.z = 0.3
    character.keyframe_insert("location", frame=1)
    expected = rendered(but={"Floor"})
    assert list(map(len, expected)) == [4, 4, 7, 7, 7, 4, 4]

    thickened.show_viewport = False
    scene.frame_set(5)
    before = state()
    path = api.export(tmp_path / "for Zoë" / f"walk{ending}")
    assert state() == before
    assert list(path.parent.iterdir()) == [path]
    if ending == ".glb":
        data = path.read_bytes()
        (animation,) = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])[
            "animations"
        ]
        assert "LINEAR" in {each["interpolation"] for each in animation["samplers"]}
    load(path)
    assert worst_gap(expected, rendered()) < CLOSE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "ending"),
    [("makehuman_mixamo.fbx", ".gltf"), ("Knight.glb", ".fbx"), ("Knight.glb", ".usdz")],
)
def test_other_peoples_characters_come_back(scene, test_data, tmp_path, name, ending):
    character = import_character(test_data / "characters" / name)
    scene.render.fps = 24
    comings_and_goings(character)
    expected = rendered()
    load(api.export(tmp_path / f"walk{ending}"))
    assert worst_gap(expected, rendered()) < CLOSE
    assert name != "Knight.glb" or any(image.size[0] for image in bpy.data.images)


@pytest.mark.slow
def test_a_usd_file_has_its_textures_beside_it(scene, tmp_path):
    character, paint = humanoid(), bpy.data.materials.new("Paint")
    if bpy.app.version < (5, 0):
        paint.use_nodes = True
    texture = paint.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Skin", 3, 2)
    texture.image.pixels[0] = 1
    texture.image.pack()
    shader = paint.node_tree.nodes["Principled BSDF"]
    paint.node_tree.links.new(texture.outputs[0], shader.inputs["Base Color"])
    bpy.data.meshes["Skin"].materials.append(paint)
    scene.frame_end = 2
    api.bake(take_for(add_agents(1, character), [walk(0.5, 1.3)]))
    (theirs := tmp_path / "out" / "textures" / "Skin.png").parent.mkdir(parents=True)
    theirs.write_text("someone else's")
    api.export(tmp_path / "out" / "walk.usda")
    assert theirs.read_text() == "someone else's"
    load((tmp_path / "out").rename(tmp_path / "moved") / "walk.usda")
    assert [image.size[:] for image in bpy.data.images] == [(3, 2)]


@pytest.mark.slow
def test_the_set_goes_too_in_metres(scene, tmp_path):
    scene.unit_settings.scale_length, scene.frame_start, scene.frame_end = 0.01, 101, 112
    sets.floor(900, 900)
    stools = bpy.data.collections.new("Stool")
    sets.box("Seat", (0, 0, 40), (30, 30, 45), stools)
    scene.collection.objects.link(stool := bpy.data.objects.new("Stool", None))
    stool.instance_type, stool.instance_collection, stool.location = (
        "COLLECTION",
        stools,
        (99, 0, 0),
    )
    (table := sets.box("Table", (200, 0, 0), (300, 50, 70))).scale = (2, -1, 1)
    (leaning := sets.box("Leaning", (0, 0, 0), (20, 20, 90))).parent = table
    leaning.rotation_euler = (0, 0.5, 0.5)
    sets.add_camera((0, -500, 150))
    agents = add_agents()
    api.bake(take_for(agents, [walk(0.5, 1.3)]))
    expected = rendered((101, 112), metres=0.01)
    table.hide_viewport = True
    stool.hide_set(True)
    assert bpy.ops.ivihumans.export(
        filepath=str(tmp_path / "set"), format="GLTF", with_set=True
    ) == {"FINISHED"}
    load(tmp_path / "set.glb")
    assert worst_gap(expected, rendered((101, 112))) < CLOSE
    assert bpy.data.objects["Camera"].matrix_world.translation[:] == pytest.approx((0, -5, 1.5))


@pytest.mark.slow
def test_instances_are_exported_as_if_promoted(scene, tmp_path):
    api.set_look(add_crowd(3), detail="LIGHT")
    scene.frame_end = 12
    api.bake(record([walk(0.5, 1.2, at=(0, 3 * n)) for n in range(3)]), method="INSTANCES")
    api.hide_member("Crowd.0002")
    path = api.export(tmp_path / "crowd.fbx")
    assert not any(obj.type == "ARMATURE" for obj in scene.objects)
    api.promote_member("Crowd.0001"), api.promote_member("Crowd.0003")
    expected = rendered((1, 12))
    load(path)
    assert worst_gap(expected, rendered((1, 12))) < CLOSE


def seconds(n):
    return n("GeometryNodeInputSceneTime")


def rippling(n, own):
    phase = n("VectorMath", {0: n("GeometryNodeInputPosition"), 1: seconds(n)})
    wave = n("VectorMath", {0: phase}, operation="SINE")
    return n("GeometryNodeSetPosition", {0: own, "Offset": wave})


def beads(count):
    """They slide along, and there are more at each frame."""

    def geometry(n, _own):
        many = n("Math", {0: seconds(n), 1: 12 * count}, operation="MULTIPLY")
        line = n("GeometryNodeMeshLine", {"Count": many, "Start Location": seconds(n)})
        return n("GeometryNodeInstanceOnPoints", {0: line, "Instance": n("GeometryNodeMeshCube")})

    return geometry


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("ending", [".fbx", ".glb", ".usdc"])
def test_what_nodes_modifiers_and_physics_move_comes_back(scene, tmp_path, ending):
    scene.frame_end, character = 8, humanoid()
    geometry_nodes(skin := bpy.data.objects["Skin"], rippling)
    skin.modifiers.move(1, 0)
    api.bake(take_for(add_agents(1, character), [walk(1 / 3, 1.3)]))
    geometry_nodes(sets.box("Flag", (3, 3, 0), (4, 4, 1)), rippling)
    geometry_nodes(sets.box("Beads", (6, 3, 0), (7, 4, 1)), beads(1))
    sets.box("Wall", (3, 6, 0), (4, 7, 1)).modifiers.new("Grow", "BUILD").frame_duration = 6
    sets.box("Sheet", (3, 9, 2), (4, 10, 3)).modifiers.new("Fall", "CLOTH")
    expected = rendered(frames := range(1, 9))
    geometry_nodes(sets.box("Swarm", (9, 3, 0), (10, 4, 1)), beads(400))
    bpy.data.objects["Swarm"].location.z = -1000
    with pytest.warns(UserWarning) as notes:
        path = api.export(tmp_path / f"shot{ending}", with_set=True)
    (note,) = (str(each.message) for each in notes)
    assert note.startswith("'Swarm' has too many forms or instances")
    load(path)
    found = [[each for each in own if each[0, 2] > -100] for own in rendered(frames)]
    assert worst_gap(expected, found) < CLOSE


@pytest.mark.slow
def test_a_refused_export_leaves_the_earlier_file(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    (path := tmp_path / "walk.fbx").write_text("earlier")

    def refused(message, path=path):
        with pytest.raises(api.AuthoringError, match=message):
            api.export(path)

    refused("Bake first")
    agents = add_agents()
    api.bake(take_for(agents, [walk(0.5, 1.3)]))
    refused("names no format", tmp_path / "walk.obj")
    refused("is a folder", tmp_path)
    refused("save it", "//walk.fbx")
    scene.frame_end = job.MOST_PERSON_FRAMES + 1
    refused("Shorten the frame range")
    scene.frame_end, bpy.data.collections["IViHumans Bake"].hide_render = 12, True
    refused("Nobody renders in frames 1 to 12")
    assert path.read_text() == "earlier" and not list(scratch.glob("ivihumans-*"))
