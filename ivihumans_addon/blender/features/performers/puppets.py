"""Drawing driven agents in full while a run goes on, without adding anything to the file."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ....core.arrays import Array
from ....core.cast.display import painted
from ....core.cast.look import Detail, Kind, Look
from ....core.cast.model import BodyModel, Piece
from ....core.cast.skinning import posed
from ....core.cast.variety import draw_look
from ....core.cast.video_head import as_skin, video_head
from ....core.geometry import turned, unit
from ....core.motion import rotations
from ....core.motion.gaze import NECK_JOINTS, neck_angles
from ....core.motion.live.reference import REFERENCE
from ....core.motion.loops import reference_loops
from ....core.motion.mixer import mix_layers
from ....core.motion.pose import Physique, Poses
from ....core.motion.skeleton import REFERENCE_HEIGHT, Skeleton
from ....core.net.world import World
from ....core.performers.director import Performers
from ....core.performers.puppets import Puppet
from ....core.performers.relayed import Relayed
from ....core.world.bodies import Posture
from ...base.drawing import Drawable
from ...base.lifetimes import OPEN_FILE
from ...base.units import unit_scale
from ...pipeline.agents.people_packs import trouble_with
from ...pipeline.agents.roster import members
from ...pipeline.human.building import look_of
from ...pipeline.human.providers import model_of
from ...pipeline.runs.run import Run

MOST_DRAWN = 6  # The others keep their stand-ins.
_LIGHT = unit(np.array([-0.3, -0.7, 0.65]))

_looks: WeakKeyDictionary[Performers, dict[int, Look]] = WeakKeyDictionary()


class _Body(NamedTuple):
    """As the simulation has it, in metres."""

    posture: int
    position: Array
    heading: float
    head: Array  # (2,) yaw and pitch
    phase: float
    speed: float


class _Model(NamedTuple):
    skeleton: Skeleton
    surface: Piece  # the body, then the face
    shapes: Array | None
    corners: Array  # (t, 3)
    colours: Array  # (t, 3, 4) sRGB
    places: Array | None  # (h, 3, 2) in the picture of a face, for the last triangles


@OPEN_FILE.own
@lru_cache(2 * MOST_DRAWN)
def _model(look: Look, filmed: bool) -> _Model:
    look = replace(look, detail=Detail.FULL) if filmed else look
    model = model_of(replace(look, kind=Kind.GENERATED) if trouble_with(look.packs) else look)
    body, *faces = model.meshes()
    faces = [video_head(look, model)] if filmed else faces
    whole = BodyModel(model.skeleton, (body, *faces)).whole()
    shapes = faces[0].shapes if faces else None
    places = np.asarray(faces[0].uvs)[faces[0].triangles()[0]] if filmed else None
    return _Model(model.skeleton, whole, shapes, *painted(whole, look.finish), places)


def _pose(puppet: Puppet, body: _Body, height: float, time: float) -> Poses:
    """What no driver has is left to the loops, as for a stand-in."""
    pace = body.speed * np.sqrt(REFERENCE_HEIGHT / height) * (body.posture == Posture.ON_FOOT)
    pose = reference_loops().pose_at(pace, body.phase, body.posture == Posture.SEATED)
    turn = rotations.from_angles(np.array([[-body.head[1], 0, body.head[0]]]))
    pose.angles[NECK_JOINTS] = neck_angles(turn)
    mix_layers(pose, puppet.layers(time))
    pose.limit(slice(1, None))
    return pose


def _draw(puppet: Puppet, body: _Body, look: Look, time: float, scale: float) -> None:
    picture = puppet.face.picture
    model, pose = _model(look, picture is not None), _pose(puppet, body, look.height, time)
    points, colours = model.surface.points.copy(), model.colours.copy()
    if picture and model.places is not None:
        skin = as_skin(picture.pixels, look)
        x, y = np.moveaxis((model.places * len(skin)).astype(np.int64), -1, 0)
        colours[-len(x) :, :, :3] = skin[y, x]
    elif model.shapes is not None:
        used = puppet.face.weights > 0
        moves = np.tensordot(puppet.face.weights[used], model.shapes[used], 1)
        points[-len(moves) :] += moves
    points = posed(model.surface.at(points), model.skeleton, pose.angles[:, 0])
    points += pose.shift[0] * Physique(model.skeleton).leg / REFERENCE.leg
    light = 0.8 + 0.24 * unit(model.surface.at(points).normals()) @ _LIGHT
    colours[..., :3] *= light[model.corners, None]
    points = (body.position + turned(points, body.heading + np.pi / 2)) / scale
    Drawable(points[model.corners], colours.reshape(-1, 4)).draw(solid=True)


def performers_of(run: Run) -> Performers:
    return next(each for each in run.simulation.directors if isinstance(each, Performers))


def draw_running(context: Any, run: Run) -> Array:
    """Returns the ids of those that it drew."""
    director, bodies, drawn = performers_of(run), run.simulation.bodies, []
    looks = _looks.setdefault(director, {})
    for agent in [each for each in director.puppets if bodies.present[each]][:MOST_DRAWN]:
        if agent not in looks:
            who, height = int(bodies.ids[agent]), float(bodies.height[agent])
            source = next((m.source for m in members(context.scene) if m.agent.id == who), None)
            looks[agent] = look_of(source, who, height) if source else draw_look(who, height)
        columns = (bodies.posture, bodies.position, bodies.heading, bodies.head, bodies.phase)
        body = _Body(*(each[agent] for each in columns), speed=np.hypot(*bodies.velocity[agent]))
        time, scale = run.simulation.time, unit_scale(context.scene)
        _draw(director.puppets[agent], body, looks[agent], time, scale)
        drawn.append(agent)
    return bodies.ids[drawn]


class VisitedPuppets:
    """Those of a host's world. A guest is not told the traits that the author has chosen."""

    def __init__(self, world: World) -> None:
        self._world, self._relayed = world, Relayed()

    def draw(self) -> Array:
        """Returns the ids of those that it drew."""
        world, puppets, drawn = self._world, self._relayed.puppets, []
        self._relayed.update(world.payloads, world.time)
        rows = [row for row in world.rows if row[0] in puppets and row[1] != Posture.ABSENT]
        for agent, posture, x, y, z, heading, yaw, pitch, phase, speed in rows[:MOST_DRAWN]:
            body = _Body(
                posture, np.array([x, y, z]), heading, np.array([yaw, pitch]), phase, speed
            )
            who = world.cast[agent]
            _draw(puppets[agent], body, draw_look(who["id"], who["height"]), world.time, 1.0)
            drawn.append(who["id"])
        return np.array(drawn, np.int64)
