"""Making a crowd bake: the bodies, the courses, and the object whose nodes put them together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.body.crowd.courses import courses_of, range_of, sample_count
from ...core.body.crowd.jointing import PARTS
from ...core.body.crowd.pacing import Walkers
from ...core.body.crowd.wardrobe import Outfit, shares_of
from ...core.body.cues import Act
from ...core.problems import AuthoringError
from ...core.take import Take, Timeline
from ..agents import Member
from ..bake.armatures import parts_of
from ..bake.cast import bake_collection
from ..bake.clips import ClipLibrary
from ..bake.cues import ReadCue
from ..bake.settings import bake_settings
from ..human.settings import chosen_traits
from ..render_view import BAKED
from ..speech.lines import lines_of
from .bodies import Body, body_of, built_in_model
from .characters import character_model
from .looks import model_for, outfits_for
from .meshes import new_table
from .posing import AXES
from .records import IDS, STOCK, discard_stock
from .settings import instance_settings, turn_dials
from .tree import Stock, crowd_tree

MOST_ROWS = 2**24  # of a table: nodes count in single precision
_SHOWN_ACTS = {Act.SIT, Act.SPEAK, Act.LOOK, Act.NOD, Act.EXPRESSION}  # or too small to be missed


class _Wearer(NamedTuple):
    body: int
    way: int  # of moving, among those of that body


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
        self.columns = np.array(list(members))
        self.ids = np.array([member.agent.id for member in members.values()], np.int64)
        self.heights = np.array(take.heights)[self.columns]
        self._casts: list[tuple[Outfit, list[Member]]] = []  # for each body: its ways' models
        self._wearers = self._dress()
        self.work = len(self._casts) + 1
        self._notes: list[str] = []
        self._stock: Any = None
        self._tree: Any = None
        self._people: dict[str, Array] = {}

    def _dress(self) -> list[_Wearer]:
        """Crowds with the same settings share their bodies."""
        listed, by_source = list(self.members.values()), defaultdict(list)
        for row, member in enumerate(listed):
            by_source[member.source].append(row)
        bodies: dict[Hashable, int] = {}
        known: dict[Hashable, _Wearer] = {}
        wearers = [_Wearer(0, 0)] * len(listed)
        for source, rows in by_source.items():
            own = bake_settings(source)
            looks = (own.rig, own.match_height) if own.rig else repr(chosen_traits(source))
            clips = tuple((clip.role, clip.action, clip.rig) for clip in own.clips)
            moves = own.arm_swing, own.sway, own.stoop, clips
            outfits = outfits_for(self.scene, source, self.ids[rows], self.heights[rows])
            for row, outfit in zip(rows, outfits, strict=True):
                if (key := (looks, outfit, moves)) not in known:
                    body = bodies.setdefault(looks if own.rig else (looks, outfit), len(bodies))
                    if body == len(self._casts):
                        self._casts.append((outfit, []))
                    known[key] = _Wearer(body, len(self._casts[body][1]))
                    self._casts[body][1].append(model_for(listed[row], outfit))
                wearers[row] = known[key]
        return wearers

    def rehearse(self, library: ClipLibrary, read: dict[int, list[ReadCue]]) -> Iterator[None]:
        """Yields before each of its `work` steps."""
        cues = [(column, each.cue) for column, own in read.items() for each in own]
        sources = {member.source for member in self.members.values()}
        lines = {source: lines_of(source, (), self.timeline) for source in sources}
        cues += [(c, cue) for c, member in self.members.items() for cue in lines[member.source]]
        if gesturing := len({column for column, cue in cues if cue.act not in _SHOWN_ACTS}):
            self._notes.append(
                f"Instances show no gestures, and {gesturing:,} of them have some. "
                "Promote those that matter."
            )
        # The bodies are not measured yet, and a character's legs may be of any length.
        foreign = np.array([bool(bake_settings(own[0].source).rig) for _, own in self._casts])
        legs = np.where(foreign[[each.body for each in self._wearers]], 0.3, self.heights / 1.85)
        scope = range_of(self.take.tracks, self.columns, legs, cues)
        stock, parts = (bpy.data.collections.new(f".IViHumans {n}") for n in ("Stock", "Parts"))
        self._stock, stock[BAKED], parts[BAKED] = stock, True, True
        stock.children.link(parts)
        bodies = []
        for number, (outfit, models) in enumerate(self._casts):
            yield
            source = models[0].source
            if bake_settings(source).rig:
                model = character_model(self.scene, models, scope, library)
            else:
                model = built_in_model(outfit.look(chosen_traits(source)), models, scope, library)
            bodies.append(body_of(model, f".IViHumans Body {number:04}", stock, parts))
        yield
        courses, poses = self._tables(bodies, cues)
        bones = max(len(body.shares) for body in bodies) - PARTS - 1
        wholes = [body.whole for body in bodies]
        self._tree = crowd_tree(Stock(courses, poses, wholes, parts, bones), scope, self.timeline)
        self._tree[STOCK] = stock

    def _tables(self, bodies: list[Body], cues: Any) -> tuple[Any, Any]:
        which, way = np.array(self._wearers).T

        def each(values: list[Any]) -> Array:
            return np.array(values)[which]

        own = each([body.physique.skeleton.height for body in bodies])
        settings = [bake_settings(models[0].source) for _, models in self._casts]
        scale = np.where(
            each([not s.rig or s.match_height for s in settings]), self.heights / own, 1
        )
        for number, (outfit, _) in enumerate(self._casts):
            if not settings[number].rig:  # a measured height includes the hair
                scale[which == number] = self.heights[which == number] / outfit.height
        strides = np.array([bodies[body].strides[way] for body, way in self._wearers])
        size = each([body.physique.size for body in bodies]) * scale
        chance = np.column_stack([shares_of(self.ids, salt) for salt in (1, 4)])
        walkers = Walkers(self.columns, size, strides * scale[:, None], chance)
        courses = courses_of(self.take.tracks, self.take.seconds, walkers, cues)

        cells = np.concatenate([body.table.reshape(-1, 3, 4) for body in bodies])
        if len(cells) > MOST_ROWS:
            raise AuthoringError(
                f"{len(bodies):,} different bodies are too many to instance. Lower the Variety."
            )
        shares = np.concatenate(
            [np.broadcast_to(b.shares, (*b.table.shape[:3], 2)).reshape(-1, 2) for b in bodies]
        )
        starts = np.cumsum([0, *(body.table[..., 0, 0].size for body in bodies)])
        self._people = {
            "position": np.zeros((len(which), 3)),
            "body": which,
            "table": starts[which] + way * each([body.table[0, ..., 0, 0].size for body in bodies]),
            "width": each([len(body.shares) for body in bodies]),
            "scale": scale,
            "height": own * scale,
            "first": courses.first,
            "count": courses.samples,
            "start": np.cumsum(courses.samples) - courses.samples,
            "lead": shares_of(self.ids, 2),
            "tempo": 0.88 + 0.24 * shares_of(self.ids, 3),
        }
        poses = {name: cells[..., axis] for axis, name in enumerate(AXES)}
        percent = np.round(100 * shares).clip(-127, 127).astype(np.int8)
        poses |= {"head": percent[:, 0], "chest": percent[:, 1]}
        tables = (
            new_table(".IViHumans Courses", courses.channels),
            new_table(".IViHumans Poses", poses),
        )
        for table in tables:
            self._stock.objects.link(table)
        return tables

    def abandon(self) -> None:
        discard_stock(self._stock, self._tree)
        self._stock = self._tree = None

    def finish(self, take_id: str) -> list[str]:
        """Returns notes for the author."""
        scene, scale = self.scene, self.timeline.unit_scale
        obj = new_table("IViHumans Crowd", self._people)
        obj.data[IDS] = self.ids.tobytes()
        obj.location, obj.scale = (self.take.tracks.origin / scale).tolist(), [1 / scale] * 3
        obj.lock_location = obj.lock_rotation = obj.lock_scale = [True] * 3
        obj.modifiers.new("Crowd", "NODES").node_group = self._tree
        bake_collection(scene).objects.link(obj)
        self._stock = self._tree = None

        settings = instance_settings(scene)
        record = settings.crowds.add()
        record.object, record.take_id = obj, take_id
        for character in {bake_settings(models[0].source).rig for _, models in self._casts} - {
            None
        }:
            for part in parts_of(character, scene.objects):
                if not part.library:
                    record.originals.add().object = part
        turn_dials(settings, None)
        return self._notes
