"""The score of a match between players 0 and 1, and the words that it is called in."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .court import Service

Pair = tuple[int, int]

_TIE_BREAK = 7  # points
_POINTS = (("love", "0"), ("fifteen", "15"), ("thirty", "30"), ("forty", "40"))


@dataclass(frozen=True)
class Rules:
    games: int = 6  # that win a set, by two clear or by a tie-break at this many all
    sets: int = 2  # that win the match
    change_ends: bool = True


def _plus_one(pair: Pair, player: int) -> Pair:
    return pair[0] + 1 - player, pair[1] + player


@dataclass(frozen=True)
class Score:
    rules: Rules = field(default_factory=Rules)
    sets: tuple[Pair, ...] = ()  # the games of each finished set
    games: Pair = (0, 0)
    points: Pair = (0, 0)
    changes: int = 0  # of ends

    @property
    def in_tie_break(self) -> bool:
        return min(self.games) == self.rules.games

    @property
    def winner(self) -> int | None:
        won = [sum(games[player] > games[1 - player] for games in self.sets) for player in (0, 1)]
        return won.index(max(won)) if max(won) >= self.rules.sets else None

    def after_point(self, player: int) -> "Score":
        points = _plus_one(self.points, player)
        if points[player] < max(_TIE_BREAK if self.in_tie_break else 4, points[1 - player] + 2):
            changes = self.changes + (self.in_tie_break and sum(points) % 6 == 0)
            return replace(self, points=points, changes=changes)
        games = _plus_one(self.games, player)
        score = replace(self, points=(0, 0), games=games, changes=self.changes + sum(games) % 2)
        if self.in_tie_break or games[player] >= max(self.rules.games, games[1 - player] + 2):
            return replace(score, sets=(*self.sets, games), games=(0, 0))
        return score

    def service(self, second: bool = False) -> Service:
        """Player 0 serves first, from the end at -X."""
        played = sum(self.points)
        turns = sum(map(sum, (*self.sets, self.games))) + self.in_tie_break * ((played + 1) // 2)
        server = turns % 2
        end = -((-1) ** (server + self.changes * self.rules.change_ends))
        return Service(server, end, (-1) ** played, second)

    def shown_points(self, player: int) -> str:
        """As on a scoreboard."""
        own, other = self.points[player], self.points[1 - player]
        if self.in_tie_break:
            return str(own)
        return "AD" if own > max(other, 3) else _POINTS[min(own, 3)][1]

    def words(self, names: Sequence[str], last: int | None) -> str:
        """What a referee says of it, `last` having won the last point."""
        server = self.service().server
        to_serve = f"{names[server]} to serve."
        if last is None:
            return f"{to_serve} Play."
        if self.winner is not None:
            return f"Game, set and match, {names[last]}."
        if any(self.points):
            return self._points_called(names, server)
        if not any(self.games):
            return f"Game and set, {names[last]}. {to_serve}"
        tie_break = "Tie-break. " * self.in_tie_break
        return f"Game, {names[last]}. {_standing(self.games, names)} {tie_break}{to_serve}"

    def _points_called(self, names: Sequence[str], server: int) -> str:
        if self.in_tie_break:
            return _standing(self.points, names)
        own, other = self.points[server], self.points[1 - server]
        if min(own, other) >= 3:
            leader = server if own > other else 1 - server
            return "Deuce." if own == other else f"Advantage {names[leader]}."
        return f"{_POINTS[own][0].title()} {'all' if own == other else _POINTS[other][0]}."


def _standing(pair: Pair, names: Sequence[str]) -> str:
    if pair[0] == pair[1]:
        return f"{pair[0]} all."
    return f"{names[pair.index(max(pair))]} leads {max(pair)} to {min(pair) or 'love'}."
