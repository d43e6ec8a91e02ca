"""Hosting a mind and a guest from the panel, and then joining a host in another process."""

from contextlib import suppress

import bpy
import numpy as np
from ivihumans import api, client
from ivihumans.ivihumans_addon.blender.base.objects import select_only
from ivihumans.ivihumans_addon.blender.features.net.hosting import current_hosting
from ivihumans.ivihumans_addon.blender.features.net.joining import current_visit, farewell
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from serving import command_from_window, command_server
from sets import box
from shoots import events_of, hall, walker

ops = bpy.ops.ivihumans


def story(window):
    yield from window.maximise()
    yield from window.show_panels("simulate", "shared_world", "host", "join")
    hall(14, 10)
    crate = box("Crate", (2.5, 1, 0), (3.5, 2, 1))
    crate.active_material = bpy.data.materials.new("Red")
    crate.active_material.diffuse_color = (0.8, 0.1, 0.05, 1)
    api.tag(crate)
    walker("Ana", (-5, 2), (1, 3), (-5, 2), loop=True)
    yield from window.look((1, -9, 9), (1, 0, 0))
    yield from window.move((0, -2, 0))
    yield from window.call(ops.add_avatar)
    yield from window.click((0, -2, 0))
    bpy.context.scene.ivihumans_net.port = 0
    source = window.output / "set.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(source), copy=True)
    yield from host(window)
    command = command_from_window(bpy.app.binary_path)
    with command_server(source, window.output / "out.blend", command=command) as (server, *invite):
        yield from join(window, " ".join(invite))
        server.kill()
        yield from window.until(lambda: current_visit() is None)
    yield from window.settle()
    assert "lost" in farewell() and len(bpy.data.scenes) == 1
    assert tuple(bpy.context.scene.objects["Crate"].location) == (3, 1.5, 0.5)


def host(window):
    settings = bpy.context.scene.ivihumans_net
    settings.lockstep, settings.wait_for = True, 2
    yield from window.call(ops.host_world)
    yield from window.call(ops.copy_invitation)
    address, token = bpy.context.window_manager.clipboard.split()
    mind = client.Client(address, token, name="Forager", role="mind")
    guest = client.Client(address, token, name="Jo", role="guest")

    def until(condition):
        def polled():
            for each in (mind, guest):
                with suppress(client.Disconnected):
                    each.poll()
            return condition()

        yield from window.until(polled)

    yield from until(lambda: mind.name and guest.world.ready)
    mind.send("take", agent="Ana", every=12)
    guest.send("take")
    simulation = live_run().simulation
    yield from until(lambda: mind._percepts and guest.agent)
    yield from window.settle(8)
    assert simulation.steps_done == 0, "it waits for the mind"
    mind._send('{"type": "done", "step": 0}')
    yield from until(lambda: mind._percepts["step"] == 12)
    yield from window.call(ops.set_client_control, client="Forager", control="autonomous")
    yield from window.screenshot("hosting")
    assert simulation.steps_done == 12
    yield from window.call(ops.drop_client, client="Forager")
    yield from until(lambda: simulation.time > 1 and mind._link.ending)
    assert mind.control == "autonomous" and mind._link.ending[0] == 4006
    yield from window.key("ESC")
    yield from until(lambda: guest._link.ending)
    assert current_hosting() is None and api.stored_take() is None
    yield from window.call(ops.recover_take)
    assert events_of(api.stored_take(), "Avatar 1", "joined")[0].subject == "Jo"
    assert ops.discard_unfinished_take() == {"FINISHED"} and not ops.recover_take.poll()


def join(window, invitation):
    bpy.context.window_manager.clipboard = invitation
    session = bpy.context.window_manager.ivihumans_net
    session.nickname = "Jo"
    yield from window.call(ops.paste_invitation)
    assert f"{session.address} {session.token}" == invitation
    yield from window.call(ops.join_world)
    visit = current_visit()
    assert visit, farewell()
    world = visit.client.world
    yield from window.until(lambda: farewell() or ("Avatar 1" in world.agents and visit.mirror))
    assert not farewell(), farewell()
    yield from window.move((0, 0, 0))
    yield from window.call(ops.walk_avatar)
    window.event("A", "PRESS")
    yield from window.until(lambda: world.agents["Avatar 1"].position[0] < -0.5)
    window.event("A", "RELEASE")
    yield from window.click((-1, -1, 0))
    yield from window.until(lambda: world.agents["Avatar 1"].position[1] > -1.4)
    yield from window.key("TAB")

    select_only(bpy.context, bpy.context.scene.objects["Crate.001"])
    yield from window.move((3, 1.5, 0.5))
    yield from window.key("G")
    yield from window.key("Y")
    yield from window.move((3, -1, 0.5))
    yield from window.until(lambda: world.company[0]["objects"])
    yield from window.key("LEFTMOUSE")
    yield from window.until(lambda: not world.company[0]["objects"])
    moved = np.array(bpy.context.scene.objects["Crate.001"].location)
    assert moved[1] < 0.5 and any(np.allclose(at[3::4], moved, atol=1e-4) for at in world.places)
    yield from window.key("Z", ctrl=True)
    yield from window.until(lambda: visit.mirror and bpy.context.scene == visit.mirror.scene)
    assert np.allclose(bpy.context.scene.objects["Crate.001"].location, moved, atol=1e-4)

    yield from window.look((1, -9, 9), (1, 0, 0))
    session.line = "Hello from another Blender"
    yield from window.call(ops.say_as_avatar)
    yield from window.until(lambda: world.speech)
    pixels = yield from window.pixels("guest")
    for point in (np.add(world.agents["Avatar 1"].position, (0, 0, 1.1)), moved):
        x, y = window.pixel(tuple(point))
        assert np.ptp(pixels[y, x]) > 0.1, "in colour, on a grey floor"
