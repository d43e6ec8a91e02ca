"""A tennis player is posed from at most a second of the future, as everyone else is."""

from dataclasses import replace

import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.live.reference import REFERENCE
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import UPPER_ARMS
from ivihumans.ivihumans_addon.core.tennis.posing import Form
from ivihumans.ivihumans_addon.core.tennis.records import Recorded


def posed(take, player, now, known_until):
    """Up to `now`. After `known_until` the records end, and everyone stands."""
    match, tracks = Recorded.of(take.records), take.tracks
    tables = {name: rows[rows["time"] <= known_until] for name, rows in match.tables.items()}
    rows = np.minimum(np.arange(len(tracks.root)), tracks.rows(np.array(known_until)))
    tracks = replace(tracks, **{n: getattr(tracks, n)[rows] for n in ("root", "heading", "phase")})
    form = Form(replace(match, tables=tables), player, tracks.origin)
    column = take.ids.index(match.players[player])
    cast = {column: Performer(1, REFERENCE, sources=(form,))}
    return animate(tracks, cast, round(take.seconds * 24), 24)[column].poses.angles[:, : now + 1]


@pytest.mark.slow
def test_a_serve_and_its_return_need_no_more(scene):
    api.add_tennis()
    take = api.simulate(9, seed=2)
    strokes = take.records["tennis/strokes"][:2]
    for time, player in strokes[["time", "player"]].tolist():
        whole = posed(take, player, 9 * 24, 9.0)
        for before in (1.5, 1.02, 0.55):
            now = int((time - before) * 24)
            part = posed(take, player, now, now / 24 + 1)
            assert np.degrees(np.abs(part - whole[:, : now + 1]).max()) < 0.01, (player, before)
    # The ball has gone up, and so has the racket, before the hit is known.
    now = int((strokes["time"][0] - 1.05) * 24)
    arm = posed(take, 0, now, now / 24 + 1)[UPPER_ARMS[1]]
    assert np.degrees(np.abs(arm[-1] - arm[-16]).max()) > 20
