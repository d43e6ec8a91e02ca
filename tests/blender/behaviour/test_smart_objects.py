import bpy
import numpy as np
import pytest
import sets
from furnishings import chair, doorway, happened, hungry, middle_at, room, snack, subjects, table
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.crowds.seats import seats
from ivihumans.ivihumans_addon.blender.pipeline.behaviour.overlay import slots_of
from ivihumans.ivihumans_addon.demos import furniture
from mathutils import Matrix


def slots(obj, action=0):
    found = slots_of(bpy.context, obj, obj.ivihumans_behaviour.actions[action])
    return np.array(
        [[*slot.position, np.cos(slot.heading), np.sin(slot.heading)] for slot in found]
    )


@pytest.mark.parametrize("turn", [0, 37, 200])
def test_a_chair_faces_away_from_its_back_however_its_mesh_lies(scene, turn):
    obj = furniture.chair().place("Chair", (2, 1, 0))
    # As an importer leaves it: turned inside the mesh, Y up, and in centimetres.
    inside = Matrix.Rotation(np.radians(turn), 4, "Z")
    outside = Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
    obj.data.transform(outside.inverted() @ inside)
    obj.matrix_world = Matrix.Translation((2, 1, 0)) @ outside
    api.make_smart(obj, "CHAIR")
    facing = (inside @ Matrix.Translation((0, -1, 0))).translation
    ((x, y, z, *way),) = slots(obj)
    assert (x, y, z) == pytest.approx((2, 1, furniture.SEAT_HEIGHT), abs=0.05)
    assert way == pytest.approx(facing[:2], abs=0.05)


def test_other_peoples_furniture(scene, test_data):
    found = {}
    for pattern, preset in (("chair_A", "CHAIR"), ("table_round_A.", "TABLE")):
        path = next(
            p for p in sorted((test_data / "kits/restaurant").rglob("*.gl*")) if pattern in p.name
        )
        bpy.ops.import_scene.gltf(filepath=str(path))
        obj = bpy.context.selected_objects[0]
        obj.location.x = 5 * len(found)
        api.make_smart(obj, preset)
        found[preset] = obj
    # Blender's own ray finds the surface under each slot.
    for obj in found.values():
        for x, y, z, *_ in slots(obj):
            _, hit, *_ = scene.ray_cast(
                bpy.context.evaluated_depsgraph_get(), (x, y, 5), (0, 0, -1)
            )
            assert hit.z == pytest.approx(z, abs=0.04) and z > 0.3
    x, y, z, *way = slots(found["CHAIR"])[0]
    graph = bpy.context.evaluated_depsgraph_get()
    backs = [
        scene.ray_cast(graph, (x, y, z + h), (-way[0], -way[1], 0), distance=1)[0]
        for h in (0.3, 0.45, 0.6)
    ]
    assert any(backs) and not scene.ray_cast(graph, (x, y, z + 0.45), (*way, 0), distance=1)[0]


@pytest.mark.slow
def test_a_bench_has_as_many_seats_as_fit_and_a_stool_faces_its_table(scene):
    bench = furniture.bench(1.9).place("Bench", (5, 0, 0))
    sets.box("Bar", (0.35, -1, 0), (1, 1, 1.0))
    stool = furniture.stool().place("Stool")
    api.make_smart(bench, "BENCH"), api.make_smart(stool, "CHAIR")
    assert slots(bench)[:, 3:] == pytest.approx(np.tile((0, -1), (3, 1)), abs=0.01)
    assert np.abs(np.diff(slots(bench)[:, 0])) == pytest.approx(1.9 / 3, abs=0.02)
    assert slots(stool)[0, 2:] == pytest.approx((0.73, 1, 0), abs=0.03)


@pytest.mark.parametrize("preset", ["COUNTER", "VENDING_MACHINE", "EXHIBIT"])
def test_people_are_put_on_the_side_that_has_room(scene, preset):
    room()
    sets.box("Wall", (-5, -0.9, 0), (5, -0.8, 3))
    for x in (-1.6, 1.5):
        sets.box("Side wall", (x, -0.8, 0), (x + 0.1, 0.2, 3))
    obj = sets.box("Thing", (-0.6, -0.3, 0), (0.6, 0.3, 1.1))
    api.make_smart(obj, preset)
    places = slots(obj)
    assert (places[:, 1] > 0.5).all() and (places[:, 4] < 0).all() and not places[:, 2].any()


def test_a_preset_on_what_has_no_shape_changes_nothing(scene):
    good, empty = furniture.chair().place("Chair"), bpy.data.objects.new("Empty", None)
    scene.collection.objects.link(empty)
    with pytest.raises(api.AuthoringError, match="'Empty' has no shape"):
        api.make_smart([good, empty], "CHAIR")
    assert not good.ivihumans_behaviour.actions


def instance(collection, name, location, turn):
    obj = bpy.data.objects.new(name, None)
    obj.instance_type, obj.instance_collection = "COLLECTION", collection
    obj.location, obj.rotation_euler.z = location, turn
    bpy.context.scene.collection.objects.link(obj)
    return obj


@pytest.mark.slow
def test_actions_go_with_duplicates_instances_and_appended_assets(scene, tmp_path):
    original = chair("Chair", 1, 0)
    asset = bpy.data.collections.new("Asset")
    asset.objects.link(original)
    asset.instance_offset = (1, 0, 0)
    bpy.data.libraries.write(str(tmp_path / "asset.blend"), {asset})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "asset.blend")) as (_, loaded):
        loaded.collections = ["Asset"]
    room()
    placed = instance(loaded.collections[0], "Placed", (4, 4, 0), np.pi / 2)
    copy = loaded.collections[0].objects[0].copy()
    copy.location = (-4, 4, 0)
    bpy.context.scene.collection.objects.link(copy)
    found = {seat.object: (*seat.position, seat.heading) for seat in seats(bpy.context)}
    assert found[placed] == pytest.approx((4, 4, 0.46, 0), abs=0.05)
    assert found[copy] == pytest.approx((-4, 4, 0.46, -np.pi / 2), abs=0.05)
    api.add_step(api.add_agent("Ana", (4, 0, 0)), "USE", placed)
    assert subjects(api.simulate(8), "sat") == ["Placed/Chair"]


@pytest.mark.slow
def test_a_scene_in_centimetres_behaves_alike(scene):
    times = []
    for scale in (1.0, 0.01):
        bpy.ops.wm.read_homefile(use_empty=True)
        room()
        seat = furniture.chair().place("Chair", (0, 3, 0))
        bpy.context.scene.unit_settings.scale_length = scale
        bpy.context.view_layer.update()
        for obj in bpy.context.scene.objects:
            obj.matrix_world = Matrix.Scale(1 / scale, 4) @ obj.matrix_world
        api.make_smart(seat, "CHAIR")
        hungry(heading=np.pi / 2, need="tiredness")
        times += [time for time, _ in happened(api.simulate(8), "sat")]
    assert times[0] == pytest.approx(times[1], abs=0.1)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda obj: api.set_action(obj, "A", kind="FLY"), "kind must be .* SIT,"),
        (lambda obj: api.set_action(obj, "A", effects=[("x", "*=", 2)]), "Expected a name"),
        (lambda obj: api.set_action(obj, "A", slots=[(0, 0, np.nan, 0)]), "finite"),
        (lambda _: api.add_need("Nobody", "hunger"), "no profile 'Nobody'"),
        (lambda _: api.add_need("Human", "hunger", start=(0, 200)), "from 0 to 100"),
        (lambda _: api.add_reaction("Human", "FLEE"), "Give one"),
        (lambda obj: api.add_step(obj, "WAIT"), "not an agent or a crowd"),
    ],
)
def test_bad_arguments_store_nothing(scene, call, message):
    obj = sets.box("Crate", (0, 0, 0), (1, 1, 1))
    with pytest.raises(api.AuthoringError, match=message):
        call(obj)
    conducts = [profile.conduct for profile in scene.ivihumans_senses.profiles]
    assert not obj.ivihumans_behaviour.actions and not any(c.needs or c.reactions for c in conducts)


def test_renaming_a_property_set_renames_what_behaviour_says_of_it(scene):
    oven = sets.box("Oven", (0, 0, 0), (1, 1, 1))
    api.add_property_set("heat")
    api.set_action(oven, "Light", effects=[("object.heat", "=", 80)])
    api.add_reaction("Human", "FLEE", ("heat", ">=", 50))
    scene.ivihumans_senses.sets["heat"].name = "warmth"
    assert oven.ivihumans_behaviour.actions[0].effects[0].name == "warmth"
    assert scene.ivihumans_senses.profiles[0].conduct.reactions[0].trigger.name == "warmth"


class TestTheBake:
    @pytest.fixture
    def errand(self, scene):
        """Ana takes a snack through a door, and puts it on a table."""
        room()
        door, food, top = doorway(), snack("Snack", -3, 0.8), table("Table", 3, 0)
        ana = api.add_agent("Ana", (-4, 0, 0))
        api.add_step(ana, "USE", food, action="Pick up")
        api.add_step(ana, "USE", top)
        return ana, door, food

    @pytest.mark.slow
    @pytest.mark.parametrize("carries, side", [("NONE", "right_hand"), ("PHONE", "left_hand")])
    def test_a_thing_is_in_the_free_hand_and_a_door_swings(self, errand, carries, side):
        ana, door, food = errand
        api.set_look(ana, carries=carries)
        home = middle_at(food, 1)
        take = api.simulate(14)
        api.bake(take)
        (taken, _), (opened, _) = happened(take, "picked up")[0], happened(take, "opened")[0]
        assert middle_at(food, 24 * taken - 6) == pytest.approx(home, abs=0.005)
        for time in np.arange(taken + 0.5, opened + 2, 0.5):
            held = middle_at(food, 24 * time)
            hand = api.baked_rig(ana).matrix_world @ api.bone(ana, side).tail
            assert np.linalg.norm(held - hand) < 0.16
        assert middle_at(door, 1) == pytest.approx((0, 0, 1.025), abs=0.01)
        assert middle_at(door, 24 * opened + 36) == pytest.approx((0.5, -0.5, 1.025), abs=0.04)
        last = middle_at(food, 336)
        assert (
            last[2] == pytest.approx(0.75 + 0.075, abs=0.005)
            and np.hypot(last[0] - 3, last[1]) < 0.35
        )

        again = api.simulate(14)
        assert np.array_equal(again.tracks.root, take.tracks.root)
        api.clear_bake()
        assert middle_at(food, 336) == pytest.approx(home, abs=1e-5)
        assert not food.animation_data and not door.animation_data

    @pytest.mark.slow
    def test_a_pre_roll_leaves_a_thing_where_it_was_put(self, errand):
        api.set_pre_roll(14)
        api.bake(api.simulate(1))
        assert middle_at(errand[2], 1)[[0, 2]] == pytest.approx((2.8, 0.825), abs=0.1)

    @pytest.mark.slow
    def test_a_sitter_is_on_the_seat_and_food_is_eaten_up(self, scene):
        room()
        chair("Chair", 0, 0)
        food = snack("Snack", 0, -0.75)
        ana = hungry(at=(0, 0, 0))
        ana.ivihumans.agent.delay = 0.1
        api.set_action(food, "Eat", conditions=["seated"])
        take = api.simulate(12)
        # With no table before her she eats from her hand, and nobody sent her to it.
        assert take.records["behaviour/placings"]["carried"].all()
        assert not happened(take, "was sent to")
        api.bake(take)
        sizes = []
        for frame in (1, 170, 288):
            scene.frame_set(frame)
            hips = api.baked_rig(ana).matrix_world @ api.bone(ana, "hips").head
            assert hips[:] == pytest.approx((0, 0, 0.6), abs=0.09)
            sizes.append(food.dimensions.x)
        assert sizes[0] > sizes[1] > sizes[2] == 0
