"""Someone gets down and up on a set whose true shape is known, and their skin is measured."""

from functools import cache
from typing import NamedTuple

import numpy as np
from ivihumans.ivihumans_addon.core.actions.action import Action
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.cast.generated.provider import generated_model
from ivihumans.ivihumans_addon.core.cast.look import Bottom, Carries, Detail, Hair, Top
from ivihumans.ivihumans_addon.core.cast.variety import draw_look
from ivihumans.ivihumans_addon.core.geometry import turned
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.flesh import Flesh
from ivihumans.ivihumans_addon.core.motion.heights import solids_near
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import Physique, Placement
from ivihumans.ivihumans_addon.core.motion.rotations import to_matrix
from ivihumans.ivihumans_addon.core.motion.skeleton import BIND_ANGLES, INDEX, JOINTS
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from solids import Set
from walks import scenario_of

BODIES = {
    "adult": (1.78, {}),
    "child": (1.15, {}),
    "heavy": (1.6, {"build": 1.2}),
    "tall": (2.0, {"leg_length": 1.06}),
}
# Dempster's shares of a body's mass, each taken to lie midway between two joints.
_MASSES = [(0.081, "head", "head"), (0.497, "hips", "neck")] + [
    (mass, f"{side}_{start}", f"{side}_{end}")
    for side in ("left", "right")
    for mass, start, end in (
        (0.028, "upper_arm", "lower_arm"),
        (0.022, "lower_arm", "hand"),
        (0.1, "upper_leg", "lower_leg"),
        (0.0465, "lower_leg", "foot"),
        (0.0145, "foot", "toes"),
    )
]


class Site(NamedTuple):
    built: Set
    boxes: np.ndarray  # (k, 2, 3) on a floor that rises by `slope` along +X
    slope: float = 0.0
    target: int = -1

    def depth(self, points):
        """Metres inside anything; negative outside."""
        floor = (self.slope * points[..., 0] - points[..., 2]) / np.hypot(self.slope, 1)
        inside = (
            np.minimum(points - (*low[:2], -9), high - points).min(axis=-1)
            for low, high in self.boxes
        )
        return np.max([floor, *inside], axis=0)


def site(kind):
    """The agent starts at the origin."""
    built, slope = Set(), 0.2 * (kind == "slope")
    corners = [(x, y, slope * x) for x, y in ((-5, -4), (5, -4), (5, 4), (-5, 4))]
    built.mesh(corners, [(0, 1, 2, 3)], footing=Footing.WALKABLE)
    boxes = {
        "steps": [((0.4 + 0.29 * n, -2, 0), (4, 2, 0.17 * (n + 1))) for n in range(8)],
        "kerb": [((0.5, -3, 0), (4, 3, 0.16))],
        "bed": [((0.6, -1, 0), (2, 1.1, 0.52)), ((0.7, 0.65, 0), (1.9, 1.05, 0.6))],
        "sofa": [
            ((0.6, -1.05, 0), (1.25, 1.05, 0.42)),
            ((1.25, -1.25, 0), (1.45, 1.25, 0.85)),
            ((0.6, -1.25, 0), (1.25, -1.05, 0.63)),
            ((0.6, 1.05, 0), (1.25, 1.25, 0.63)),
        ],
    }.get(kind, [])
    is_ground = kind in ("steps", "kerb")
    for low, high in boxes:
        built.box(low, high, footing=Footing.WALKABLE if is_ground else Footing.OBSTACLE)
    return Site(built, np.reshape(boxes, (-1, 2, 3)), slope, 1 if kind in ("bed", "sofa") else -1)


@cache
def person(name):
    """Its physique, and its skin's points in each joint's frame with their weights."""
    height, traits = BODIES[name]
    plain = {"top": Top.SHIRT, "bottom": Bottom.TROUSERS, "hair": Hair.SHORT}
    traits = {**plain, "carries": Carries.NONE, "detail": Detail.LIGHT, **traits}
    model = generated_model(draw_look(5, height, traits))
    skin, (pivots, turns) = model.whole(), model.skeleton.posed(BIND_ANGLES)
    points, weights = skin.points[::2], skin.weights[::2]
    joints = np.argsort(-weights, axis=1)[:, :2]
    weights = np.take_along_axis(weights, joints, axis=1)
    local = np.einsum("vkab,vka->vkb", turns[joints], points[:, None] - pivots[joints])
    physique = Physique(model.skeleton, 0.0, Flesh(pivots, skin.points))
    return physique, joints, local, weights / weights.sum(axis=1, keepdims=True)


class Lowered:
    """Arrays have a row for each frame of the posture, in the world's metres."""

    def __init__(self, where, body, verb, way, first_id=1):
        self.site = site(where)
        physique, bones, local, weights = person(body)
        agent = {"height": physique.skeleton.height}
        scenario = scenario_of(self.site.built, [[(0, 0)]], first_id=first_id, agent=agent)
        simulation, eyes = Simulation(scenario, 20), []
        actions, seconds = simulation.situation.actions, 13 if verb == "LIE_DOWN" else 8
        asked = Action(verb, (0,), self.site.target, seconds=seconds, parameters={"way": way})
        number = actions.start(asked)
        while not (simulation.finished or actions.status(number).is_over):
            simulation.step()
            eyes.append(simulation.bodies.eyes[0])
        self.action, self.take = actions[number], simulation.take()
        (self.cue,) = (each.cue for each in cues_of(self.take))
        first, count = round(self.cue.start * 24), len(eyes) - round(self.cue.start * 24) - 1
        ground, _ = solids_near(scenario.scenery, self.take.tracks)
        cast = {0: Performer(first_id, physique, cues=(self.cue,))}
        self.motion = motion = animate(self.take.tracks, cast, count, 24, ground, first / 24)[0]
        placement, every = Placement(physique, motion.poses), range(len(JOINTS))
        places = np.stack([placement.position(joint) for joint in every], axis=1)
        turns = to_matrix(np.stack([placement.rotation(joint) for joint in every], axis=1))
        skin = places[:, bones] + np.einsum("nvkab,vkb->nvka", turns[:, bones], local)
        root, yaw = (motion.root + self.take.tracks.origin)[:, None], motion.yaw[:, None]
        self.skin = root + turned((skin * weights[..., None]).sum(axis=2), yaw)
        self.joints, self.eyes = root + turned(places, yaw), np.array(eyes[first : first + count])
        self.bones, self.size, self.middle = bones[:, 0], float(physique.size), count // 2
        self.depths = self.site.depth(self.skin)

    def joint(self, name):
        return self.joints[:, INDEX[name]]

    def gap(self, part):
        """Metres under the skin of the joints with this in their names, while it rests."""
        own = np.array([part in name for name in JOINTS])[self.bones]
        return -self.depths[self.middle, own].max()

    @property
    def off_balance(self):
        """Metres by which the centre of mass is outside all that touches something."""
        centre = sum(mass * (self.joint(a) + self.joint(b)) / 2 for mass, a, b in _MASSES)
        ways = np.exp(1j * np.linspace(0, 2 * np.pi, 24, endpoint=False))
        along = (self.skin - centre[:, None])[..., :2] @ np.array([ways.real, ways.imag])
        touching = self.depths[..., None] > -0.03
        return np.maximum(-np.where(touching, along, -np.inf).max(axis=1).min(axis=1), 0)

    @property
    def jolts(self):
        """m/s² of the body's joints."""
        body = self.joints[:, : INDEX["right_toes"] + 1]
        return np.linalg.norm(np.diff(body, 2, axis=0), axis=2) * 24**2

    @property
    def eyes_off(self):
        """Metres between the run's eyes and the pose's."""
        posed = (self.joint("left_eye") + self.joint("right_eye")) / 2
        return np.linalg.norm(posed - self.eyes, axis=1)
