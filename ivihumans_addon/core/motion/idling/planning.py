"""Choose someone's idle poses, from their recorded state, their id and a second of the future."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from math import inf

import numpy as np

from ...arrays import Array
from ...geometry import ahead, length, level_distance, turned, unit, vectors
from ...random_streams import random_stream
from ...world.bodies import SITTING_DOWN, USUAL_SEAT, Posture
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.overhead import Reach
from ...world.tracks import Tracks
from ..cues import Cue, holds_of
from ..idle_episode import FADE, Bag, Episode
from ..performer import Performer
from ..pose import SIGNS
from ..rotations import Y
from ..signals import spans
from ..sitting import HIGHEST_SEAT
from ..surroundings import Surroundings, around_seated, around_standing, is_clear
from .asking import asked, fault_of, laps, seat_at
from .contours import contours_of
from .habits import ARM, HABITS, Takes
from .models import LAPTOP_SIZE
from .seated import reaches_back
from .standing import SPINE

_STILL, _CALM = 0.1, 0.45  # m/s under which one may lean, and keep the arms folded
_TURNING = 0.4  # radians a second
_EARSHOT = 2.6  # metres within which one listens
_ELBOW_ROOM = 0.8  # metres to the next person
_GROWN = 1.45  # metres: anyone shorter has no phone, cup or laptop
_BAG_SPOTS = ((0.4, 0.17), (0.36, 0.06), (0.32, 0.0))  # metres aside, and shares of the height back
_SHORTEST_ARMS = 0.25  # of the height: a cartoon with shorter ones cannot fold them
_FOREVER = 1e6
_NOWHERE = np.empty((0, 3))
_NOTHING = ""
# Each channel is filled in turn, where the earlier ones leave the body free. For each habit: its
# odds standing, its odds seated, and its median seconds.
_CHANNELS: dict[str, dict[str, tuple[float, float, float]]] = {
    "things": {"LAPTOP": (0, 12, 40), "READ": (0, 8, 35), _NOTHING: (1, 1, 10)},
    "trunk": {
        "LEAN": (5, 0, 35),
        "LEAN_BACK": (0, 3, 30),
        "ELBOWS": (0, 1.4, 18),
        _NOTHING: (1, 1, 10),
    },
    "legs": {"CROSS_LEGS": (0, 1, 35), _NOTHING: (1, 1, 20)},
    "arms": {
        "FOLD_ARMS": (2.2, 0.8, 17),
        "POCKETS": (2.2, 0, 18),
        "CLASP": (1.0, 1.2, 13),
        "HANDS_BEHIND": (0.7, 0, 14),
        "HANDS_ON_HIPS": (0.6, 0, 9),
        "PHONE": (2.2, 1.5, 20),
        "CALL": (0.25, 0.15, 22),
        "PHOTO": (0.2, 0, 6),
        "DRINK": (0, 5, 11),
        _NOTHING: (2.5, 2.5, 7),
    },
}
_LYING = {"DRINK": "CUP", "READ": "BOOK", "LAPTOP": "COMPUTER"}
_BROUGHT = {"DRINK": 0.42, "LAPTOP": 0.18, "READ": 0.12}  # shares of those who start at a table
_ALL = Takes.ARMS | Takes.TRUNK | Takes.LEGS | Takes.GAZE


def plan_idling(
    tracks: Tracks,
    column: int,
    performer: Performer,
    allowed: Collection[str],
    reach: Reach | None = None,
    lines: Collection[tuple[int, Cue]] = (),
    bag: Bag | None = None,
    moved: Array = _NOWHERE,
) -> tuple[Episode, ...]:
    """With those that its cues ask for. `lines` are everybody's speech, each with its column.

    `moved` is (k, 3): places that things come to in the take, of which `reach` knows nothing.
    """
    planner = _Planner(tracks, column, performer, allowed, reach, moved)
    return (*(planner.put_down(bag) if bag else ()), *planner.plan(lines))


class _Planner:
    def __init__(
        self,
        tracks: Tracks,
        column: int,
        who: Performer,
        allowed: Collection[str],
        reach: Reach | None,
        moved: Array,
    ) -> None:
        self._tracks, self._column, self._who, self._reach = tracks, column, who, reach
        self._allowed, self._moved, self._times = allowed, moved, tracks.times
        self._likes = cache(self._liking)
        self._height, self._feel = who.physique.skeleton.height, cache(self._felt)
        root, posture = tracks.root[:, column], tracks.posture[:, column]
        moves = np.diff(root, axis=0, prepend=root[:1])
        speed = length(moves[:, :2]) / STEP * (posture != Posture.RIDING)
        turning = np.abs(np.gradient(tracks.heading[:, column])) / STEP if len(root) > 1 else speed
        self._seated = np.zeros(len(root), bool)
        self._calm = (speed < _CALM) & np.isin(posture, (Posture.ON_FOOT, Posture.RIDING))
        for cue in (each for each in who.cues if each.gesture.seats):
            self._calm[self._rows(cue.start, cue.end)] = False
            start = cue.start + SITTING_DOWN if cue.start > self._times[0] else -inf
            self._seated[self._rows(start, cue.end - SITTING_DOWN)] = not who.sitting
        self._still = (self._calm | self._seated) & (speed < _STILL) & (turning < _TURNING)
        self._calm |= self._seated & self._still
        self._stays = spans(self._still)
        self._busy = np.zeros(len(root), np.int64)  # of `Takes`
        self._talking = np.zeros(len(root), bool)  # or listening
        self._right_handed = int(random_stream(who.id, "beats").random() < 0.8)
        self._brought: dict[str, Episode] = {}  # by the habit that uses it

    def _rows(self, start: float, end: float) -> slice:
        return slice(*np.searchsorted(self._times, [start, end]).tolist())

    def _take(self, start: float, end: float, takes: Takes) -> None:
        self._busy[self._rows(start, end)] |= takes.value

    def _around(self, row: int) -> Surroundings:
        """Felt for once in each stay."""
        stay = int(np.searchsorted(self._stays[:, 0], row, "right")) - 1
        if stay >= 0 and row < self._stays[stay, 1]:
            row = min(row, int(self._stays[stay, 0]) + STEPS_PER_SECOND // 2)
        return self._feel(row)

    def _felt(self, row: int) -> Surroundings:
        tracks, at = self._tracks, (row, self._column)
        reach = None if tracks.posture[at] == Posture.RIDING else self._reach
        here = tracks.root[at].astype(np.float64), float(tracks.heading[at]) + np.pi / 2
        if not (seat := seat_at(self._who.cues, float(self._times[row]))):
            return around_standing(reach, *here, self._height)
        top = USUAL_SEAT * self._height if seat.target is None else seat.target[0, 2] - here[0][2]
        return around_seated(reach, *here, self._height, max(float(top), 0.15))

    def plan(self, lines: Collection[tuple[int, Cue]]) -> list[Episode]:
        episodes = list(self._asked())
        self._note_cues()
        if len(self._stays) and self._allowed:
            episodes += self._listening(lines)
            episodes += self._bring()
            for channel in _CHANNELS:
                episodes += self._fill(channel)
            episodes += self._between(episodes)
        if "KNEES_TOGETHER" in self._allowed:
            episodes += [
                replace(each, habit="KNEES_TOGETHER") for each in laps(self._who.cues, 0.5)
            ]
        for first, end in self._stays.tolist():
            if self._seated[first] and (around := self._around(first)).ledge:
                episodes.append(Episode("AT_TABLE", *self._seconds(first, end), around=around))
        return episodes

    def put_down(self, bag: Bag) -> Iterator[Episode]:
        """Beside each seat if the floor is clear there, and else beside the feet."""
        for seat in (cue for cue in self._who.cues if cue.gesture.seats or cue.gesture.low):
            settled = min(max(seat.start + 2 * SITTING_DOWN, 0), seat.middle)
            around = self._around(int(self._tracks.rows(np.array(settled))))
            spots = [vectors(s * x, y * self._height, 0.0) for x, y in _BAG_SPOTS for s in SIGNS]
            if seat.gesture.low:  # First on the side of the hand that bears no weight.
                signs = SIGNS[:: -1 if seat.settings.get("flips") else 1]
                spots = [vectors(s * x, -0.08, 0.0) for x in (0.52, 0.36) for s in signs]
            clear = (spot for spot in spots if is_clear(self._reach, around, spot, 0.12, 0.4))
            spot, start = next(clear, spots[-2]), seat.start - 0.7 if seat.start > 0 else -_FOREVER
            yield Episode(
                "BAG_OFF", start, seat.end + 0.7, int(spot[0] < 0), 0.5, around, spot, bag=bag
            )

    def _seconds(self, first: int, end: int) -> tuple[float, float]:
        """From one row to another. A pose at either end of the take goes on beyond it."""
        start = float(self._times[first]) if first else -_FOREVER
        return start, float(self._times[end]) + 0.2 if end < len(self._times) else _FOREVER

    def _asked(self) -> Iterator[Episode]:
        """What a pose uses at a table lies there from the take's start, and not out of nowhere."""
        for episode in asked(
            self._who.cues, lambda t: self._around(int(self._tracks.rows(np.array(t))))
        ):
            if not fault_of(episode):
                name, around = episode.habit, episode.around
                self._take(episode.start, episode.end, HABITS[name].taken(episode.side, around))
                if name in _LYING and around.seat is not None and around.ledge:
                    episode = replace(episode, spot=self._spot(name, episode.side, around, True))
                    start = episode.start if name in self._brought else -_FOREVER
                    self._brought[name] = episode
                    yield replace(episode, habit=_LYING[name], start=start, end=_FOREVER, cue=None)
            yield episode

    def _spot(self, name: str, side: int, around: Surroundings, anyhow: bool) -> Array | None:
        """A clear place on the table for what this habit uses."""
        assert around.ledge
        top, edge = around.ledge.top, around.ledge.edge
        half = 0.04 if name == "DRINK" else 0.12
        places = [(0.0, LAPTOP_SIZE[1] / 2 + 0.04)] if name == "LAPTOP" else [(0.0, 0.15)]
        if name == "DRINK":
            places = [(SIGNS[side] * x, y) for x, y in ((0.24, 0.15), (0.21, 0.18), (0.28, 0.1))]
        if name == "READ" and any(c.settings.get("pose") == "LAPTOP" for c in self._who.cues):
            places = [(-SIGNS[side] * 0.32, 0.16)]
        spots = [vectors(x, edge - y, top) for x, y in places]
        clear = (spot for spot in spots if is_clear(self._reach, around, spot, half))
        return next(clear, spots[0] if anyhow else None)

    def _note_cues(self) -> None:
        for cue in self._who.cues:
            gesture, takes = cue.gesture, Takes.NOTHING
            if gesture.speaks:
                self._talking[self._rows(cue.start, cue.end + 1.0)] = True
            elif gesture.low or gesture.plays_clip:
                takes = _ALL
            elif gesture.idles or gesture.seats:
                continue
            elif gesture.hands or (gesture.pose and not gesture.slight):
                takes = _ALL & ~Takes.LEGS
            elif cue.target is not None:
                takes = Takes.GAZE
            self._take(cue.start, cue.end, takes)
        for hold in holds_of(self._who.cues):
            self._take(hold.start - 0.5, hold.end + 0.5, ARM[hold.cue.side])

    def _listening(self, lines: Collection[tuple[int, Cue]]) -> list[Episode]:
        """Nods, for whoever is near a speaker and looks at them, or is face to face with them."""
        tracks, own, nods = self._tracks, self._column, []
        others = [(column, cue) for column, cue in lines if column != own]
        columns = np.array([column for column, _ in others], np.int64)
        rows = tracks.rows(np.array([cue.start + 0.5 for _, cue in others]))
        theirs = tracks.root[rows, columns]
        way = theirs - tracks.root[rows, own]
        facing = [(ahead(tracks.heading[rows, c]) * unit(way)).sum(axis=1) for c in (own, columns)]
        looks = level_distance(tracks.gaze[rows, own], theirs) < 0.6
        listens = (length(way) < _EARSHOT) & (looks | ((facing[0] > 0.6) & (facing[1] < -0.5)))
        taken = [(c.start, c.end) for c in self._who.cues if not c.gesture.lasts]
        for index in np.flatnonzero(listens).tolist():
            line = others[index][1]
            self._talking[self._rows(line.start, line.end + 1.5)] = True
            draw, time = random_stream(self._who.id, f"nods {line.start:.2f}").random, line.start
            while "NOD" in self._allowed and time < line.end - 0.8:
                time = min(time + 1.4 + 3 * draw(), line.end - 0.3 - 0.5 * draw())
                start, end, chance, throw = time, time + 0.9, draw(), draw()
                free = not any(a < end and start < b for a, b in taken)
                if chance < 0.65 and free and self._calm[tracks.rows(np.array(time))]:
                    nods.append(Episode("NOD", start, end, throw=throw))
                    taken.append((start, end))
        return nods

    def _bring(self) -> list[Episode]:
        """Only those who are at a table from the start have a thing on it. It stays there."""
        if not self._seated[0] or self._brought or self._height < _GROWN:
            return []
        around, throw = self._around(0), random_stream(self._who.id, "brings").random()
        name = [*_BROUGHT, _NOTHING][int(np.searchsorted(np.cumsum([*_BROUGHT.values()]), throw))]
        company = self._talking[:STEPS_PER_SECOND].any() or self._nearest(0) < 0.55
        name = "DRINK" if name and company else name
        if name not in self._allowed or not around.ledge:
            return []
        if (spot := self._spot(name, self._right_handed, around, False)) is None:
            return []
        lying = Episode(_LYING[name], -_FOREVER, _FOREVER, self._right_handed, 0.5, around, spot)
        self._brought[name] = lying
        return [lying]

    def _nearest(self, row: int) -> float:
        """Metres to the next person."""
        root, others = self._tracks.root[row], self._tracks.posture[row] != Posture.ABSENT
        others[self._column] = False
        return float(length(root[others] - root[self._column]).min(initial=inf))

    def _suits(self, name: str, row: int, around: Surroundings) -> bool:
        habit, size = HABITS[name], self._height / 1.75
        if name not in self._allowed or (habit.thing and self._height < _GROWN):
            return False
        if habit.arms and self._who.physique.arm < _SHORTEST_ARMS * self._height:
            return False
        if self._talking[row] and (Takes.GAZE in habit.takes or name == "CALL"):
            return False
        if name in _LYING:
            brought = self._brought.get(name)
            # A book that was brought to a sofa is in hand from the start.
            in_hand = name == "READ" and not row and not around.ledge and self._likes(name) > 2.2
            return brought.around is around if brought else in_hand
        if name in ("PHOTO", "HANDS_ON_HIPS") and self._nearest(row) < _ELBOW_ROOM:
            return False
        physique, table = self._who.physique, around.ledge if around.seat else None
        perched = bool(around.seat and around.seat > HIGHEST_SEAT * physique.leg)
        match name:
            case "LEAN":
                return around.bears
            case "LEAN_BACK":
                return reaches_back(around, physique)
            case "ELBOWS" if table:
                return self._is_bare(around) and not self._brought.keys() - {"DRINK"}
            case "ELBOWS":  # on the knees, which fewer people do
                return not perched and self._likes("knees") > 1
            case "CROSS_LEGS":
                return not perched
            case "CLASP":
                return not table and contours_of(physique).depth(SPINE, 0 * Y, -Y) < 0.19 * size
            case "FOLD_ARMS":
                return not table or table.top < (around.seat or 0) + 0.31
            case "HANDS_BEHIND" | "PHOTO":
                return not (around.back or around.rail)
            case _:
                return True

    def _is_bare(self, around: Surroundings) -> bool:
        """Whether there is room for the hands on the table, also once a plate has been served."""
        assert around.ledge and around.root is not None
        middle = vectors(0.0, around.ledge.edge - 0.17, around.ledge.top)
        served = length(self._moved - around.root - turned(middle, around.facing)) < 0.3
        return not served.any() and is_clear(self._reach, around, middle, 0.1)

    def _liking(self, name: str) -> float:
        """Everybody has favourites."""
        return (
            float(random_stream(self._who.id, f"likes {name}").exponential()) + 0.1 if name else 1.0
        )

    def _fill(self, channel: str) -> Iterator[Episode]:
        habits, random = _CHANNELS[channel], random_stream(self._who.id, f"idle {channel}")
        row, name, pace = 0, _NOTHING, max(self._who.restlessness, 0.4) ** 0.5
        for first, end in self._stays.tolist():
            # A take opens in the middle of things, but someone who stops takes a moment.
            row = max(row, first and first + round(random.uniform(1.5, 4.5) / STEP))
            while row < end:
                pick, spread, throw, hand, elapsed = random.random(5).tolist()
                sits, around = int(self._seated[row]), self._around(row)
                ends = self._options(
                    [n for n in habits if habits[n][sits] and n != name], row, hand
                )
                odds = np.cumsum([habits[each][sits] * self._likes(each) for each in ends])
                name = list(ends)[int(np.searchsorted(odds, pick * odds[-1]))]
                seconds = habits[name][2] * 3.5 ** (spread - 0.5) / pace
                seconds = max(seconds if row else seconds * (0.1 + elapsed), 3.5)
                if name == "READ" and name not in self._brought:  # it has nowhere to lay the book
                    seconds = inf
                until = int(min(row + seconds / STEP, ends[name]))
                if name:
                    side, brought = self._side(name, hand), self._brought.get(name)
                    self._busy[row:until] |= HABITS[name].taken(side, around).value
                    spot = brought.spot if brought else None
                    start, stop = self._seconds(row, until)
                    stop += 0 if spot is None else 0.3  # so that it need not foresee more
                    yield Episode(name, start, stop, side, throw, around, spot)
                row = until

    def _options(self, names: list[str], row: int, hand: float) -> dict[str, int]:
        """Those that could begin now and last a second, each with the row at which it must end."""
        around, count = self._around(row), len(self._times)
        suited = (name for name in names if name and self._suits(name, row, around))
        ends = {n: self._free_until(n, row, self._side(n, hand), around) for n in suited}
        least = min(row + STEPS_PER_SECOND, count)
        return {_NOTHING: count} | {name: end for name, end in ends.items() if end >= least}

    def _side(self, name: str, throw: float) -> int:
        if name in self._brought:
            return self._brought[name].side
        return self._right_handed ^ (throw < 0.12) if HABITS[name].thing else int(throw < 0.5)

    def _free_until(self, name: str, row: int, side: int, around: Surroundings) -> int:
        """The row at which something else needs the body."""
        habit, rows = HABITS[name], slice(row, row + round(300 / STEP))
        takes = habit.taken(side, around)
        goes_on = self._still if Takes.TRUNK in takes or name == "PHOTO" else self._calm
        stopped = ~goes_on[rows] | (self._busy[rows] & takes.value > 0)
        if Takes.GAZE in takes or name == "CALL":
            stopped |= self._talking[rows]
        return row + int(np.append(stopped, True).argmax())

    def _between(self, episodes: list[Episode]) -> list[Episode]:
        """Where hands lie and eyes wander while nothing else is going on."""
        found, throw = [], float(random_stream(self._who.id, "between").random())
        reclined = np.zeros(len(self._times), bool)
        for each in episodes:
            reclined[self._rows(each.start, each.end - FADE)] |= each.habit in (
                "LEAN_BACK",
                "CLASP",
            )
        for first, end in self._stays.tolist():
            if first and first + STEPS_PER_SECOND >= end:
                continue
            if "LOOK_ABOUT" in self._allowed:
                found.append(
                    Episode(
                        "LOOK_ABOUT",
                        *self._seconds(first and first + STEPS_PER_SECOND, end),
                        throw=throw,
                    )
                )
            if self._seated[first]:
                around = self._around(first)
                name, rests = ("TABLE", ~reclined) if around.ledge else ("ARM_RESTS", reclined)
                flat = (self._brought.get(name) for name in ("LAPTOP", "READ"))
                spot = next((each.spot for each in flat if each), None)
                if not around.ledge or self._is_bare(around):
                    for start, stop in (first + spans(rests[first:end])).tolist():
                        seconds = self._seconds(start, stop)
                        found.append(Episode(name, *seconds, 1, throw, around, spot))
        return found
