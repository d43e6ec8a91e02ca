"""The director of a match. It steps the ball and the bodies, and carries the referee's calls."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..actions.situation import Director, Situation
from ..arrays import Array
from ..behaviour.plans.actor import Activity, Actor
from ..behaviour.plans.director import Behaviour
from ..motion.cues import Act, Cue
from ..problems import AuthoringError
from ..world.clock import STEP
from ..world.conduct import Conduct, Disposition
from ..world.stage import Inputs
from .athlete import Athlete, Swing
from .ball import DEAD_BALL, Ball
from .court import RANGE, Court
from .guides import Guide
from .judging import Standing, Verdict
from .player import Automaton, Player
from .records import TABLES, Phase, Recorded
from .referee import Announcement, Referee
from .scoring import Rules
from .watching import SOUND, Watcher, senses_of

_RANK = 999  # on the stack: below every reaction, above a script and an agent's own life
_GRASP = 0.3  # seconds of a call that must be heard before it is understood
_COMMITTED = 0.25  # seconds ahead within which a swing has begun


@dataclass(frozen=True, eq=False)
class Fixture:
    """Who plays whom, and where. Agents are rows of the scenario."""

    court: Court
    ball: int  # a thing
    players: tuple[int, int]  # the first serves first
    referee: int
    skills: tuple[float, float] = (0.7, 0.7)
    rules: Rules = Rules()  # noqa: RUF009, as it is frozen


class Match:
    def __init__(self, situation: Situation, fixture: Fixture) -> None:
        self._situation, self.fixture = situation, fixture
        self.ball = Ball(
            situation, fixture.court, fixture.ball, situation.random(fixture.referee, "tennis ball")
        )
        first, second = (situation.scenario.agents[agent].id for agent in fixture.players)
        self._ids = first, second
        self._past, self._until = self._repeated()
        self._past_rows = self._past.tables["ball"].tolist()[::-1] if self._past else []
        self._begun = False
        self._obeyed: list[Announcement | None] = [None, None]
        self._check_senses()

    def meet(self, directors: list[Director]) -> None:
        """Before the first step. Behaviour runs the stacks, and joins the run if it is not in."""
        situation, fixture = self._situation, self.fixture
        behaviour = next((each for each in directors if isinstance(each, Behaviour)), None)
        if behaviour is None:
            plain = tuple(Disposition(each.name) for each in situation.scenario.sensing.profiles)
            directors.insert(0, behaviour := Behaviour(situation, Conduct(dispositions=plain)))
        self._behaviour = behaviour
        self.players = [self._player(number) for number in (0, 1)]
        self._guides = [Guide(player, fixture.court) for player in self.players]
        names = [player.actor.name for player in self.players]
        actor, watcher = behaviour.actor(fixture.referee), self._watcher(fixture.referee)
        self.referee = Referee(actor, watcher, fixture.rules, names)

    @property
    def standing(self) -> Standing:
        repeats = self._past and not self._begun
        return (
            self._past.standing(self._situation.time)
            if self._past and repeats
            else self.referee.standing
        )

    def _watcher(self, agent: int) -> Watcher:
        return Watcher(self._situation, self.fixture.court, agent, self.fixture.ball)

    def _player(self, number: int) -> Player:
        situation, fixture = self._situation, self.fixture
        agent, opponent = fixture.players[number], fixture.players[1 - number]
        athlete = Athlete(
            situation, fixture.court, self.ball, number, agent, fixture.skills[number]
        )
        actor, watcher = self._behaviour.actor(agent), self._watcher(agent)
        return Player(actor, fixture.court, athlete, watcher, situation.first_agent + opponent)

    def _check_senses(self) -> None:
        situation = self._situation
        for name in (name for name in SOUND if name not in situation.minds.holdings.index):
            raise AuthoringError(
                f"The tennis ball is heard by its {name}, and this scene has no such property "
                "set. Add it again under Objects > Property Sets."
            )
        for agent in (*self.fixture.players, self.fixture.referee):
            for verb, senses in zip(("sees", "hears"), senses_of(situation, agent), strict=True):
                reach = max((sense.distance for sense in senses.values()), default=0.0)
                if reach < 0.75 * RANGE:
                    how_far = f"only {reach:g} m" if reach else "nothing"
                    situation.report(
                        f"Agent '{situation.scenario.agents[agent].name}' {verb} {how_far}, and "
                        f"tennis needs {RANGE:g} m. Give it the profile Tennis."
                    )

    def _repeated(self) -> tuple[Recorded | None, float]:
        """The earlier take's match, and the time up to which it is repeated."""
        past, fixture = self._situation.past, self.fixture
        if past is None:
            return None, -np.inf
        until, recorded = past.until[[*fixture.players, fixture.referee]], None
        if until.max() > -np.inf:
            recorded = Recorded.of(past.take.records)
        if recorded and (
            recorded.players != self._ids
            or not np.allclose(recorded.court.world(np.eye(3)), fixture.court.world(np.eye(3)))
        ):
            raise AuthoringError(
                "The tennis court has moved or the players have changed since the take, so the "
                "match cannot be repeated. Simulate from the start, with nobody locked."
            )
        if recorded and until.min() < until.max() - 2:
            raise AuthoringError(
                "The tennis players and the referee share one ball, so they can only repeat a "
                "take together. Lock all three or none, or simulate from the start."
            )
        return recorded, float(until.max())

    def step(self, inputs: Inputs) -> None:
        self.referee.step()
        for player, guide in zip(self.players, self._guides, strict=True):
            player.step(looks=not guide.has_eyes)
        if self._situation.time < self._until - STEP / 2:
            while self._past_rows and self._past_rows[-1][0] < self._situation.time + 1.001 * STEP:
                self.ball.repeat(self._past_rows.pop())
        else:
            self._play(inputs)
        self.ball.show()

    def _play(self, inputs: Inputs) -> None:
        if not self._begun:
            self._begin()
        ball, was_free = self.ball, self.ball.phase == Phase.FREE
        for number, player in enumerate(self.players):
            self._carry_call(number)
            self._guides[number].step(inputs.messages)
            player.athlete.step()
        if was_free and ball.phase == Phase.FREE:
            if self._is_dead():
                ball.take_away()
            else:
                ball.fly([player.athlete.racket for player in self.players])

    def _is_dead(self) -> bool:
        """Whether the referee stopped play a while ago, and no ball has been served since."""
        stops = (row[0] for row in reversed(self.referee.calls) if row[1] != Verdict.PLAY)
        stopped = next(stops, -np.inf)
        return self.ball.held_at < stopped < self._situation.time - DEAD_BALL

    def _assign(self, actor: Actor, automata: Sequence[Automaton]) -> None:
        actor.take_charge()
        self._behaviour.assign(actor, _RANK, [Activity(each, _RANK) for each in automata[::-1]])

    def _begin(self) -> None:
        self._begun = True
        if self._past:
            self._take_up(self._past)
        self._assign(self.referee.actor, [self.referee.officiate])
        for player in self.players:
            self._assign(player.actor, [] if self.referee.has_finished else player.automata())

    def _take_up(self, past: Recorded) -> None:
        """Everyone remembers the match so far. Their eyes have followed its ball meanwhile."""
        now, referee = self._situation.time, self.referee
        calls, heard, strokes, stances = (
            rows[rows["time"] < now - 1e-6].tolist()
            for rows in map(past.tables.__getitem__, ("calls", "heard", "strokes", "stances"))
        )
        referee.recall(calls, heard)
        for number, player in enumerate(self.players):
            athlete = player.athlete
            athlete.strokes = [row for row in strokes if row[1] == number]
            athlete.stances = [row for row in stances if row[1] == number]
            athlete.struck_at = athlete.strokes[-1][0] if athlete.strokes else -np.inf
            if referee.play:
                player.hear("Play.", referee.play.service)
                player.strokes = sum(hit and time > calls[-1][0] for time, _, _, hit, *_ in strokes)
                if self.ball.player == number and self.ball.lifted_at > calls[-1][0]:
                    athlete.tossed_at = self.ball.lifted_at
        for time, number, _, _, point, normal, speed in past.tables["strokes"].tolist():
            if now - 1e-6 <= time < now + _COMMITTED:
                swing = Swing(time, point.astype(float), normal.astype(float), speed)
                self.players[number].athlete.swing = swing

    def _carry_call(self, number: int) -> None:
        """A player obeys a call only if its own ears find the referee's voice."""
        call, player, now = self.referee.announcement, self.players[number], self._situation.time
        if call is None or call is self._obeyed[number] or not call.start + _GRASP <= now:
            return
        if now > call.end + _GRASP or not player.watcher.hears(self.referee.actor.subject):
            return
        self._obeyed[number] = call
        self._guides[number].hear_call()
        player.hear(call.words, call.service)
        self._assign(player.actor, [] if call.final else player.automata())
        player.athlete.set_ready(False)
        if call.final and self.referee.standing.score.winner == number:
            self._situation.cue(player.actor.index, Cue(Act.WAVE, now, 2.5, side=0))

    def records(self) -> dict[str, Array]:
        athletes = [player.athlete for player in self.players]
        rows = {"ball": self.ball.rows, "heard": self.referee.heard, "calls": self.referee.calls}
        for name in ("strokes", "stances"):
            both = (row for athlete in athletes for row in getattr(athlete, name))
            rows[name] = sorted(both, key=lambda row: row[0])
        tables = {name: np.array(rows[name], kind) for name, kind in TABLES.items()}
        if self._past and not self._begun:
            now = self._situation.time + STEP
            tables |= {
                name: table[table["time"] <= now]
                for name, table in self._past.tables.items()
                if name != "ball"
            }
        return Recorded(self.fixture.court, self.fixture.rules, self._ids, tables).records()
