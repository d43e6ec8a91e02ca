"""Making a crowd bake: the bodies, the courses, and the object whose nodes put them together."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import bpy
import numpy as np

from ....core.cast.rigid_parts import PARTS
from ....core.cast.shading import TINTS
from ....core.motion.instances.courses import range_of, sample_count
from ....core.motion.instances.seats import Cued
from ....core.problems import AuthoringError
from ....core.take import Take, Timeline
from ...base.datablocks.replacing import discard
from ...base.datablocks.states import item_path
from ...base.stamps import BAKED, IDS, ROLE, STOCK, UNWATCHED
from ..agents.roster import Member
from ..cast.clips import ClipLibrary
from ..cast.cues import ReadCue
from ..cast.idle_life import instanced_life
from ..keeping.ledger import enlist, give_role, made, record_made
from ..keeping.renewing import renewed
from ..rigs.armatures import parts_of
from .bodies import body_of, built_in_model
from .characters import character_model
from .looks import dress
from .meshes import new_table
from .records import crowds_in
from .settings import DIALS, instance_settings, turn_dials
from .tables import Table, people_and_courses, pose_table
from .tree import Stock, crowd_tree

MOST_ROWS = 2**24  # of a table: nodes count in single precision
MOST_BODIES = 400
# The gaits that a crowd needs are chosen before its bodies are measured, for rather short legs.
_LEGS_A_METRE, _CHARACTERS_LEGS = 0.54, 0.3


def _too_varied(bodies: int, most: int) -> AuthoringError:
    return AuthoringError(
        f"The crowds need {bodies:,} different bodies, and {most:,} would fit. "
        "Lower the Variety under Bake and Render > Instances, or give more crowds the same look."
    )


class CrowdBake:
    """`rehearse` makes everything outside the scene; then `finish` or `abandon`."""

    def __init__(
        self, scene: bpy.types.Scene, take: Take, timeline: Timeline, members: dict[int, Member]
    ) -> None:
        self.scene, self.take, self.timeline, self.members = scene, take, timeline, members
        samples = sample_count(take.seconds)
        if samples * len(members) > MOST_ROWS:
            raise AuthoringError(
                f"{len(members):,} agents are too many to instance for {take.seconds:g} s; "
                f"{MOST_ROWS // samples:,} would fit. Bake crowd by crowd with Bake Selected."
            )
        self._dressing = dress(scene, take, members)
        if len(self._dressing.roles) > MOST_BODIES:
            raise _too_varied(len(self._dressing.roles), MOST_BODIES)
        self.work = len(self._dressing.roles) + 1
        self._notes: list[str] = []
        self._stock: Any = None
        self._tree: Any = None
        self._people: Table = {}

    def _cues(self, read: dict[int, list[ReadCue]]) -> Cued:
        cues = [(column, each.cue) for column, own in read.items() for each in own]
        if gesturing := len({column for column, cue in cues if not cue.gesture.slight}):
            self._notes.append(
                f"Instances show no gestures, and {gesturing:,} of them have some. "
                "Promote those that matter."
            )
        return cues

    def rehearse(self, library: ClipLibrary, read: dict[int, list[ReadCue]]) -> Iterator[None]:
        """Yields before each of its `work` steps."""
        dressing, cues = self._dressing, self._cues(read)
        foreign = np.array([role.character is not None for role in dressing.roles])[dressing.body]
        legs = np.where(foreign, _CHARACTERS_LEGS, _LEGS_A_METRE * dressing.heights)
        scope = range_of(self.take.tracks, dressing.columns, legs, cues)
        looks = [None if role.character else role.look for role in dressing.roles]
        life = instanced_life(self.members.values(), (looks[body] for body in dressing.body))
        scope = scope._replace(idles=scope.idles and bool(life.any()))
        stock, parts = (bpy.data.collections.new(f".IViHumans {n}") for n in ("Stock", "Parts"))
        self._stock, stock[BAKED], parts[BAKED] = stock, True, True
        stock.children.link(parts)
        stock.hide_viewport = stock.hide_render = True  # Appending puts it in the scene.
        bodies, cells = [], 0
        for number, role in enumerate(dressing.roles):
            yield
            if role.character:
                model = character_model(self.scene, role.ways(scope), library)
            else:
                model = built_in_model(role.look, role.ways(scope), library)
            bodies.append(body_of(model, f".IViHumans Body {number:04}", stock, parts))
            if (cells := cells + bodies[-1].table[..., 0, 0].size) > MOST_ROWS:
                raise _too_varied(len(dressing.roles), number)
        yield
        self._people, channels = people_and_courses(
            self.take, dressing, bodies, cues, scope, life if scope.idles else None
        )
        courses = new_table(".IViHumans Courses", channels)
        poses = new_table(".IViHumans Poses", pose_table(bodies))
        for table in (courses, poses):
            stock.objects.link(table)
        bones = max(len(body.shares) for body in bodies) - PARTS - 1
        wholes = [each for body in bodies for each in (body.middle, body.whole)]
        tints = [name for name in TINTS if name in self._people]
        held = Stock(courses, poses, wholes, parts, bones, tints)
        self._tree = crowd_tree(held, scope, self.timeline)
        self._tree[STOCK] = stock

    def _predecessor(self, leaving: list[Any], role: str) -> Any:
        """The crowd that had most of these people. If it stays for others, a copy of it."""

        def shared(obj: Any) -> int:
            ids = np.frombuffer(obj.data.get(IDS, b""), np.int64)
            return int(np.isin(ids, self._dressing.ids).sum())

        staying = [crowd.object for crowd in crowds_in(self.scene) if shared(crowd.object)]
        last = max(
            [*leaving, *staying],
            key=lambda o: (shared(o) > 0, o in leaving, shared(o)),
            default=None,
        )
        if last is None or last not in staying:
            return last
        copy: Any = last.copy()
        copy.data, copy[ROLE] = last.data.copy(), role
        for collection in last.users_collection:
            collection.objects.link(copy)
        enlist(self.scene, [copy])
        return copy

    def abandon(self) -> None:
        discard(filter(None, (self._tree, self._stock)))
        self._stock = self._tree = None

    def finish(self, take_id: str, leaving: list[Any]) -> list[str]:
        """It takes the place of one of the crowds that are `leaving`. Returns notes."""
        scene, scale = self.scene, self.timeline.unit_scale
        obj = new_table("IViHumans Crowd", self._people)
        obj.data[IDS] = self._dressing.ids.tobytes()
        obj.location, obj.scale = (self.take.tracks.origin / scale).tolist(), [1 / scale] * 3
        obj.lock_location = obj.lock_rotation = obj.lock_scale = [True] * 3
        obj.modifiers.new("Crowd", "NODES").node_group = self._tree
        obj.data[UNWATCHED] = [item_path("attributes", name) for name in ("shown", "offset")]
        self._tree[UNWATCHED] = [item_path("nodes", name) for name in DIALS.values()]
        roles = {each[ROLE] for each in made(scene, "Crowd")}
        role = next(role for number in count(1) if (role := f"Crowd/{number}") not in roles)
        give_role(obj, role, next(iter(self.members.values())))
        record_made(obj)
        self._stock = self._tree = None
        last = self._predecessor(leaving, role)
        with renewed(scene, [obj], {obj: last} if last else {}) as standing:
            obj = standing[obj]

        settings = instance_settings(scene)
        record = settings.crowds.add()
        record.object, record.take_id = obj, take_id
        for character in {role.character for role in self._dressing.roles} - {None}:
            for part in parts_of(character, scene.objects):
                if not part.library:
                    record.originals.add().object = part
        turn_dials(settings, None)
        return self._notes
