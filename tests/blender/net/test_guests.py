import bpy
import numpy as np
import pytest
import sets
from furnishings import middle_at, problems, room, snack, subjects
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.net.joining import current_visit, farewell
from ivihumans.ivihumans_addon.core.behaviour.remote_messages import Handover, Signal
from ivihumans.ivihumans_addon.core.net.faces.codecs import encode_lips
from ivihumans.ivihumans_addon.core.net.payloads import Payload
from ivihumans.ivihumans_addon.core.net.postures.codecs import State, encode_state
from ivihumans.ivihumans_addon.core.net.protocol import MessageKind
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from serving import answer, command_server, party
from shoots import path_of, walker

STAND, BOW = encode_state(State(x=0)), encode_state(State(x=1))
GAPE = encode_lips({"jawOpen": 1.0})
QUARTER_TURN = (0.5**0.5, 0, 0, 0.5**0.5)


@pytest.fixture
def crate(scene):
    room(20)
    walker("Ana", (-8, 4), (8, 4))
    api.add_avatar("North", (0, 2, 0))
    api.add_avatar("South", (0, -2, 0))
    crate = sets.box("Crate", (3, -1, 0), (4, 1, 1))
    api.tag(crate)
    return crate


def corners_seen(guest, name):
    world = guest.world
    (index,) = [i for i, p in enumerate(world.pieces) if world.objects[p["object"]]["name"] == name]
    matrix = np.reshape(world.places[index], (3, 4))
    vertices = np.reshape(world.shapes[world.pieces[index]["shape"]].vertices, (-1, 3))
    points = vertices @ matrix[:, :3].T + matrix[:, 3]
    return np.round([points.min(axis=0), points.max(axis=0)], 3).tolist()


@pytest.mark.slow
def test_guests_see_one_world_and_the_take_bakes(crate):
    with party() as here:
        early = here.join("early", "guest", control="guided")
        early.walk((-2, 0, 0))
        assert here.ask(early, "grab", object="Crate") == "done"
        for turn in np.linspace(0, 1.5 * np.pi, 13):
            rotation = (np.cos(turn / 2), 0, 0, np.sin(turn / 2))
            early.send("move", object="Crate", position=(5, -5, 0.5), rotation=rotation)
            here.advance(1 / 24)
        here.advance(3)
        assert set(early.world.agents) == {"Ana", "North"}
        late = here.join("late", "guest", control="guided")
        assert corners_seen(late, "Crate") == [[4, -5.5, 0], [6, -4.5, 1]]
        late.say("Sorry")
        here.advance(0.5)
        assert late.agent == "South" and late.world.agents == early.world.agents
        assert np.allclose(late.world.agents["Ana"].position, here.run.position("Ana"), atol=1e-5)
        assert early.world.speech["South"][0] == "Sorry"
        assert [each["objects"] for each in late.world.company] == [("Crate",), ()]
    take = here.run.take
    assert tuple(crate.location) == (3.5, 0, 0.5), "the set is left as it was"
    assert np.isnan(path_of(take, "South")[80, 0]) and not problems(take)
    api.bake(take)
    assert np.allclose(middle_at(crate, 60), (5, -5, 0.5), atol=1e-3)
    assert crate.rotation_euler.z == pytest.approx(1.5 * np.pi, abs=1e-3), "with no spin back"
    hips = api.bone(bpy.data.objects["North"], "hips")
    bpy.context.scene.frame_set(90)
    assert np.allclose((hips.id_data.matrix_world @ hips.head)[:2], (-2, 0), atol=0.3)


def test_avatars_stay_out_of_an_ordinary_run(crate):
    take = api.simulate(1)
    assert np.isnan(path_of(take, "North")).all() and not np.isnan(path_of(take, "Ana")).any()


@pytest.mark.slow
def test_an_object_has_one_holder(crate):
    cake = snack("Cake", -2, -4)
    with party() as here:
        one, two = (here.join(name, "guest", control="guided") for name in ("one", "two"))
        assert "stays put" in here.ask(one, "grab", object="Floor")
        assert here.ask(one, "grab", object="Crate") == "done"
        assert here.ask(two, "grab", object="Crate") == "'Crate' is held by 'one'."
        assert "do not hold" in here.ask(two, "move", object="Crate", position=(0, 0, 0))
        assert "1000 m" in here.ask(one, "move", object="Crate", position=(2000, 0, 0))
        here.advance(0.1)
        crate.location.y = 5
        here.advance(0.1)
        assert crate.location.y == 0, "not even the host moves it"
        here.run.drop("one")
        here.advance(0.1)
        crate.location.y = 5
        here.advance(0.1)
        assert here.ask(two, "grab", object="Crate") == "'Crate' is being moved by the host."
        assert corners_seen(two, "Crate")[0][1] == 4

        three = here.join("three", "guest")
        assert here.ask(three, "grab", object="Cake") == "done"
        three.send("move", object="Cake", position=(-1.9, -4, 0.975))
        fetching = two.use("Cake", "Pick up")
        here.advance(4)
        assert answer(two, fetching) is None, "no agent takes it from a guest"
        assert here.ask(three, "let_go", object="Cake") == "done"
        here.advance(6)
        assert answer(two, fetching) == "done"
        assert here.ask(three, "grab", object="Cake") == "'Cake' is in use by agent 'South'."
        assert here.ask(three, "grab", object="Crate") == "done"
    api.bake(here.run.take)
    assert np.allclose(middle_at(cake, 48), (-1.9, -4, 0.975), atol=1e-3)


def test_a_scaled_scene_is_served_in_metres(scene):
    scene.unit_settings.scale_length = 0.01
    api.set_walkable(sets.floor(1000, 1000))
    api.add_agent("Ana", (100, 0, 0))
    crate, shelf = (
        sets.box("Crate", (200, -50, 0), (400, 50, 100)),
        sets.box("Shelf", *np.eye(3)[:2]),
    )
    shelf.rotation_euler.z, shelf.scale = 1.0, (2, 2, 2)
    bpy.context.view_layer.update()
    crate.parent, crate.matrix_parent_inverse = shelf, shelf.matrix_world.inverted()
    api.tag(crate)
    with party() as here:
        guest = here.join(role="guest")
        guest.send("grab", object="Crate")
        guest.send("move", object="Crate", position=(-3, 0, 0.5), rotation=QUARTER_TURN)
        here.advance(0.2)
        assert np.allclose(guest.world.agents["Ana"].position, (1, 0, 0), atol=0.01)
        assert corners_seen(guest, "Crate") == [[-3.5, -1, 0], [-2.5, 1, 1]]


@pytest.mark.slow
def test_what_is_far_off_is_not_sent_until_it_is_near(crate):
    with party() as here:
        guest, mover = here.join(role="guest", control="guided"), here.join(role="guest")
        arm = here.join("arm", agent="Ana", control="direct", parts=["left_arm"], every=0)
        assert here.ask(guest, "watch", radius=2.5) == "done"
        mover.send("grab", object="Crate")
        mover.send("move", object="Crate", position=(6, 0, 0.5))
        arm.send_posture(STAND)
        arm.send_posture(BOW)
        here.advance(1)
        assert set(guest.world.agents) == {"North"} and not guest.world.payloads
        assert corners_seen(guest, "Crate")[0][0] == 3 and corners_seen(mover, "Crate")[0][0] == 5.5
        here.advance(5.5)
        assert set(guest.world.agents) == {"Ana", "North"}, "she still walks by her own mind"
        assert list(guest.world.payloads.values()) == [BOW]
        guest.walk((2, 0, 0), speed=3)
        arm.send("release")
        here.advance(1.5)
        assert corners_seen(guest, "Crate")[0][0] == 5.5 and not mover.world.payloads


def test_drivers_share_a_body_by_its_parts(crate):
    with party() as here:
        got = []
        director = type("Spy", (), {"step": lambda _, i: got.extend(i.messages), "records": dict})
        here.run._run.simulation.directors.append(director())
        body = here.join("body", agent="Ana", control="guided", parts=["tasks", "torso"])
        face, rival = here.join("face", agent="Ana", parts=["face"]), here.join()
        assert "held by 'body'" in here.ask(rival, "take", agent="Ana", parts=["torso", "head"])
        body.send_posture(STAND)
        body.send("control", control="direct")
        body.send_posture(BOW)
        body.send_face(GAPE)
        body.signal("swing", np.array([1, 2.5]))
        face.send_face(GAPE)
        here.advance(0.1)
        guest = here.join(role="guest")
        assert [each["request"] for each in body.results if each["reason"]] == ["posture", "face"]
    ana, parts = here.run.take.names.index("Ana"), frozenset({"tasks", "torso"})
    assert [each for each in got if isinstance(each, Handover | Payload | Signal)] == [
        Handover(ana, "body", "guided", parts),
        Handover(ana, "face", "guided", frozenset({"face"})),
        Handover(ana, "body", "direct", parts),
        Signal(ana, "body", "swing", (1.0, 2.5)),
        Payload(ana, "body", MessageKind.POSTURE, parts, BOW),
        Payload(ana, "face", MessageKind.FACE, frozenset({"face"}), GAPE),
    ]
    assert guest.world.payloads[ana, MessageKind.POSTURE, parts] == BOW


@pytest.mark.slow
def test_a_large_shape_arrives_whole(crate):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=160, y_subdivisions=160, location=(0, 0, 5))
    with party() as here:
        guest = here.join(role="guest")
    mesh = max(guest.world.shapes.values(), key=lambda each: len(each.triangles))
    a, b, c = np.reshape(mesh.vertices, (-1, 3))[np.reshape(mesh.triangles, (-1, 3)).T]
    assert len(a) == 51_200 and np.cross(b - a, c - a)[:, 2].sum() / 2 == pytest.approx(4)


@pytest.mark.slow
def test_a_blender_joins_the_command_which_is_then_killed(crate, tmp_path):
    bpy.data.objects.remove(bpy.data.objects["North"])
    bpy.data.objects.remove(bpy.data.objects["South"])
    source, output = tmp_path / "the set.blend", tmp_path / "é" / "out.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(source))
    bpy.ops.wm.read_homefile(use_empty=True)
    sets.box("Mine", (0, 0, 0), (1, 1, 1))
    options = ("--avatars", "1", "--wait-for", "1")
    with command_server(source, output, *options) as (server, address, token):
        visit = api.join(address, token, name="Guest")
        world = visit.client.world
        visit.wait(90, lambda: "Avatar" in " ".join(world.agents) and visit.mirror)
        shown = visit.mirror.scene.objects
        assert sorted(obj.name for obj in shown) == ["Crate", "Floor"]
        assert bpy.context.scene == visit.mirror.scene
        shown["Crate"].location.y -= 3
        shown["Floor"].location.z += 1
        visit.client.say("Hello")
        visit.wait(30, lambda: world.time > 2.5 and not world.company[0]["objects"])
        assert np.allclose(shown["Crate"].location, (3.5, -3, 0.5), atol=1e-5) and not visit.remark
        server.kill()
        with pytest.raises(AuthoringError, match="The connection was lost"):
            visit.wait(30)
    assert current_visit() is None and farewell() and not output.exists()
    assert [each.name for each in (*bpy.data.objects, *bpy.data.scenes)] == ["Mine", "Scene"]

    from ivihumans.ivihumans_addon.cli import main

    again = ["serve", str(source), "--output", str(output), "--port", "0", *options]
    assert main(again) == 1, "it does not record over an unfinished take"
    assert main([*again, "--recover", "--bake"]) == 0
    assert not list(output.parent.glob("*.take"))
    bpy.ops.wm.open_mainfile(filepath=str(output))
    take = api.stored_take()
    assert take.seconds > world.time - 2.5 and subjects(take, "said") == ["Hello"]
    assert np.allclose(middle_at(bpy.data.objects["Crate"], 40), (3.5, -3, 0.5), atol=1e-3)
