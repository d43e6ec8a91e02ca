"""The director of a match. It steps the ball and the bodies, and carries the referee's calls."""

from dataclasses import dataclass

import numpy as np

from ..actions.action import Action, Control
from ..actions.situation import Director, Situation
from ..arrays import Array
from ..behaviour.plans.director import Behaviour
from ..problems import AuthoringError
from ..world.conduct import Conduct, Disposition
from ..world.stage import Inputs
from .athlete import Athlete, Play
from .ball import DEAD_BALL, Ball
from .court import RANGE, Court
from .guides import Guide
from .judging import Standing
from .player import Duties, Player
from .records import HEADER, Phase, Recorded, declare, header_of
from .referee import Announcement, Referee
from .scoring import Rules
from .watching import SOUND, Watcher, senses_of

_GRASP = 0.3  # seconds of a call that must be heard before it is understood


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
        self._cast = (*fixture.players, fixture.referee)
        self.ball = Ball(situation, fixture.court, fixture.ball, self._cast)
        first, second = (situation.scenario.agents[agent].id for agent in fixture.players)
        self._ids = first, second
        self._require_same_match()
        self.players: list[Player] = []
        self._duties = [Duties([]), Duties([])]  # of each player's own mind
        self._begun = False
        self._obeyed: list[Announcement | None] = [None, None]
        self._check_senses()

    def meet(self, directors: list[Director]) -> None:
        """Before the first step. Behaviour has the reactions, and joins the run if it is not in."""
        if self.players:
            return
        situation, fixture = self._situation, self.fixture
        behaviour = next((each for each in directors if isinstance(each, Behaviour)), None)
        if behaviour is None:
            plain = tuple(Disposition(each.name) for each in situation.scenario.sensing.profiles)
            directors.insert(0, behaviour := Behaviour(situation, Conduct(dispositions=plain)))
        self._behaviour = behaviour
        play = Play(situation, self._cast)
        self.players = [self._player(play, number) for number in (0, 1)]
        self._guides = [Guide(player, fixture.court) for player in self.players]
        actor, watcher = situation.actions.actor(fixture.referee), self._watcher(fixture.referee)
        self.referee = Referee(actor, watcher, fixture.rules, self._cast)
        self._hearing = declare(situation.logs, "obeyed", self._obey, self._cast)

    @property
    def standing(self) -> Standing:
        return self.referee.standing

    def _watcher(self, agent: int) -> Watcher:
        return Watcher(self._situation, self.fixture.court, agent, self.fixture.ball)

    def _player(self, play: Play, number: int) -> Player:
        situation, fixture = self._situation, self.fixture
        agent, opponent = fixture.players[number], fixture.players[1 - number]
        athlete = Athlete(situation, fixture.court, self.ball, play, agent, fixture.skills[number])
        actor, watcher = situation.actions.actor(agent), self._watcher(agent)
        return Player(actor, fixture.court, athlete, watcher, situation.first_agent + opponent)

    def _check_senses(self) -> None:
        situation = self._situation
        for name in (name for name in SOUND if name not in situation.minds.holdings.index):
            raise AuthoringError(
                f"The tennis ball is heard by its {name}, and this scene has no such property "
                "set. Add it again under Objects > Property Sets."
            )
        for agent in self._cast:
            for verb, senses in zip(("sees", "hears"), senses_of(situation, agent), strict=True):
                reach = max((sense.distance for sense in senses.values()), default=0.0)
                if reach < 0.75 * RANGE:
                    how_far = f"only {reach:g} m" if reach else "nothing"
                    situation.report(
                        f"Agent '{situation.scenario.agents[agent].name}' {verb} {how_far}, and "
                        f"tennis needs {RANGE:g} m. Give it the profile Tennis."
                    )

    def _require_same_match(self) -> None:
        fixture, header = self.fixture, self._situation.logs.earlier(HEADER)
        until = self._situation.repeats_until[list(self._cast)]
        if header is None or until.max() == -np.inf:
            return
        recorded = Recorded.of({HEADER: header})
        if recorded and (
            recorded.players != self._ids
            or not np.allclose(recorded.court.world(np.eye(3)), fixture.court.world(np.eye(3)))
        ):
            raise AuthoringError(
                "The tennis court has moved or the players have changed since the take, so the "
                "match cannot be repeated. Simulate from the start, with nobody locked."
            )
        if until.min() < until.max() - 2:
            raise AuthoringError(
                "The tennis players and the referee share one ball, so they can only repeat a "
                "take together. Lock all three or none, or simulate from the start."
            )

    def step(self, inputs: Inputs) -> None:
        if self._begun:
            self._decide()
        self.referee.step()
        for player, guide in zip(self.players, self._guides, strict=True):
            player.step(looks=not guide.has_eyes)
        if not self.ball.log.repeats:
            self._play(inputs)
        self.ball.show()

    def _is_free(self, agent: int) -> bool:
        situation = self._situation
        own = situation.in_charge(agent, Control.MIND) and situation.bodies.posture.item(agent)
        return bool(own) and not self._behaviour.is_reacting(agent)

    def _decide(self) -> None:
        """On what each perceived in the last step."""
        for player, duties in zip(self.players, self._duties, strict=True):
            player.own_feet = self._is_free(player.actor.index)
            (player.carry_on if player.own_feet else player.break_off)(duties)
        referee = self.referee
        if not referee.has_finished and self._is_free(referee.actor.index):
            referee.officiate()
            if referee.has_finished:
                self._behaviour.engage(referee.actor.index, False)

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
        return self.ball.held_at < self.referee.stopped_at < self._situation.time - DEAD_BALL

    def _begin(self) -> None:
        self._begun, goes_on = True, not self.referee.has_finished
        self._behaviour.engage(self.referee.actor.index, goes_on)
        for number in (0, 1):
            self._assign(number, goes_on)

    def _assign(self, number: int, plays: bool) -> None:
        player = self.players[number]
        player.break_off(self._duties[number])
        self._duties[number] = player.duties() if plays else Duties([])
        self._behaviour.engage(player.actor.index, plays)

    def _obey(self, _time: float, number: int) -> None:
        if call := self.referee.announcement:
            self._obeyed[number] = call
            self.players[number].hear(call.words, call.service)

    def _carry_call(self, number: int) -> None:
        """A player obeys a call only if its own ears find the referee's voice."""
        call, player, now = self.referee.announcement, self.players[number], self._situation.time
        if call is None or call is self._obeyed[number] or not call.start + _GRASP <= now:
            return
        if now > call.end + _GRASP or not player.watcher.hears(self.referee.actor.subject):
            return
        self._hearing.add(number)
        self._guides[number].hear_call()
        self._assign(number, not call.final)
        player.athlete.set_ready(False)
        if call.final and self.referee.standing.score.winner == number:
            wave = Action("WAVE", (player.actor.index,), parameters={"hand": 0}, by="tennis")
            self._situation.actions.start(wave)

    def records(self) -> dict[str, Array]:
        return {HEADER: header_of(self.fixture.court, self.fixture.rules, self._ids)}
