import bpy
import numpy as np
import sets
from captures import bvh_text
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.drawing import Overlay, redraw_viewports
from ivihumans.ivihumans_addon.blender.features.performers.puppets import VisitedPuppets
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from ivihumans.ivihumans_addon.core.net.faces.codecs import encode_picture
from ivihumans.ivihumans_addon.core.net.payloads import Payload
from ivihumans.ivihumans_addon.core.net.postures.codecs import State, encode_state
from ivihumans.ivihumans_addon.core.net.protocol import MessageKind
from ivihumans.ivihumans_addon.core.net.world import World


def story(window):
    operators = bpy.ops.ivihumans
    api.set_walkable(sets.floor(6, 6))
    ana = api.add_agent("Ana", (0, 0, 0), heading=-np.pi / 2, height=1.75)
    bo = api.add_agent("Bo", (-0.7, 0.3, 0), heading=-np.pi / 2, height=1.75)
    bo.ivihumans.agent.senses = ana.ivihumans.agent.senses = False
    api.set_look(bo, glasses="NONE")
    bpy.context.view_layer.objects.active = ana
    (file := window.output / "reach.bvh").write_text(bvh_text(RightArm=(80, 0, 0)))
    with window.context():
        for _ in range(2):
            operators.add_stream(filepath=str(file))
        operators.remove_row(rows="STREAMS")
        assert not operators.show_expression.poll()
    (stream,) = ana.ivihumans_performers.streams
    stream.loop = True
    yield from window.maximise()
    yield from window.show_panels("agents", "acting", "performer")
    yield from window.look((0, -2.2, 1.5), (0, 0, 1.4))

    def colour(pixels, point):
        return pixels[window.pixel(point)[::-1]].astype(float)

    elbow, cheek = (0.44, 0, 1.42), (-0.71, 0.22, 1.6)
    with api.start_run(10) as run:
        before = yield from window.pixels()
        picture = np.full((128, 128, 3), 150, np.uint8)
        picture[66:104, 20:108] = 0
        who = [agent.name for agent in live_run().simulation.scenario.agents].index("Bo")
        live_run().send(
            Payload(who, "me", MessageKind.FACE, frozenset({"face"}), encode_picture(picture))
        )
        with window.context():
            operators.show_expression(expression="SURPRISED")
        run.advance(0.75)
        # What a guest is told of someone who sits.
        world = World()
        world.cast, world.rows = ({"id": 5, "height": 1.75},), [(0, 1, 0.7, 1, 0, -2.0, 0, 0, 0, 0)]
        parts = frozenset({"torso", "left_leg", "right_leg"})
        world.payloads[0, MessageKind.POSTURE, parts] = encode_state(State(seated=True))
        visited = VisitedPuppets(world)
        Overlay(lambda _context: visited.draw()).show()
        yield from window.settle()
        world.time = 1.0
        redraw_viewports()
        after = yield from window.pixels()
        assert np.abs(colour(after, elbow) - colour(before, elbow)).max() > 0.05 * after.max()
        assert colour(after, cheek).max() < 0.3 * colour(after, np.add(cheek, (0, 0, 0.055))).max()
        changes = [colour(after, (0.7, 1, z)) - colour(before, (0.7, 1, z)) for z in (1.0, 1.55)]
        assert (np.abs(changes).max(axis=1) > 0.05).tolist() == [True, False]
