import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.perception.read_records import Recollection
from ivihumans.ivihumans_addon.core.perception.survey import survey, write_csv
from ivihumans.ivihumans_addon.core.spreadsheets import as_text
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from ivihumans.ivihumans_addon.core.world.tracks import Tracks
from perceiving import Watch, agent, sighted
from solids import Set, placed


def cup(name="Cup"):
    solids = Set()
    solids.box((2.9, -0.1, 1), (3.1, 0.1, 1.2), name=name, smart=True)
    return solids


def test_memory_is_wrong_until_the_agent_looks():
    watch = Watch(cup()).run(1)
    watch.bodies.heading[0] = np.pi
    watch.run(1).step(pieces={0: placed(-3, 8)}).run(3)
    (belief,) = watch.minds.beliefs(0)
    assert belief.position == pytest.approx((3, 0, 1.1))
    assert 4 <= belief.age < 4.4
    watch.bodies.heading[0] = 0
    assert watch.run(0.5).subjects("missed") == {"Cup"}
    assert watch.minds.beliefs(0) == []

    recalled = Recollection(watch.minds.records())
    early, away, late = (recalled.mind_at(0, time) for time in (0.5, 4.0, 5.5))
    assert early.perceived == (0,) and not early.remembered
    assert away.remembered[0].position == pytest.approx((3, 0, 1.1)) and not away.working
    assert not late.remembered


def test_memory_fades_and_is_lost():
    watch = Watch(cup(), profile=replace(sighted(), memory_span=8)).run(1)
    watch.bodies.heading[0] = np.pi
    assert watch.run(4).minds.beliefs(0)[0].confidence == pytest.approx(0.48, abs=0.025)
    assert watch.run(4.3).minds.beliefs(0) == []


def test_a_full_memory_gives_up_the_oldest():
    solids = Set()
    for number in range(16):
        x, y = (4 if number < 8 else -4), number % 8 / 2 - 2
        solids.box((x, y, 1), (x + 0.3, y + 0.3, 1.3), smart=True)
    watch = Watch(solids, memory_size=8).run(1)
    watch.bodies.heading[0] = np.pi
    assert {belief.subject for belief in watch.run(2).minds.beliefs(0)} == set(range(8, 16))


def test_an_object_deleted_while_it_is_looked_at_is_let_go():
    watch = Watch(cup(), values={(0, "loudness"): 70.0}).run(0.5)
    assert watch.minds.target[0] == 0
    watch.step(pieces={0: None})
    for _ in range(40):
        minds = watch.step().minds
        assert np.isfinite(minds.gaze[0]).all() == (minds.target[0] >= 0)
    assert watch.minds.target[0] == -1 and watch.subjects("missed") == {"Cup"}
    assert np.isfinite(watch.minds.records()["minds/items"]["parts"]).all()


def test_the_eyes_keep_up_with_a_mover():
    watch = Watch(Set(), [agent(), agent("Bo", 4, -1, senses=False)]).step()
    for _ in range(30):
        watch.bodies.position[1, 1] += 0.05
        assert watch.step().minds.gaze[0] == pytest.approx(watch.bodies.eyes[1], abs=1e-5)


def test_the_survey_says_who_noticed_what_when_and_for_how_long():
    agents = [agent(), agent("=1+1", 0, 30), agent("Cy", 0, -30)]
    watch = Watch(cup('Sign, "big"'), agents).run(2)
    watch.bodies.position[1] = 5, 2, 0
    watch.bodies.heading[1] = -2.4
    watch.bodies.posture[0] = Posture.ABSENT
    watch.run(4)
    unused = dict.fromkeys(("origin", "root", "heading", "head", "phase", "posture", "gaze"))
    tracks = Tracks(start=1 / 24, target=np.array(watch.targets), **unused)
    rows = survey(Recollection(watch.minds.records()), tracks, 6.0)
    assert rows.audience(4).tolist() == [2, 0, 0, 0]
    file, names = io.StringIO(), watch.scenario.subjects
    write_csv(file, rows, names[1:], names, lambda time: 1 + 24 * time)
    _, ana, other = csv.reader(io.StringIO(file.getvalue()))
    assert ana == ["Ana", 'Sign, "big"', "1", "0.0", "2.0", "2.0", "Sight"]
    assert other[0] == "'=1+1"
    assert [float(cell) for cell in other[3:6]] == pytest.approx([2, 4, 2.5], abs=0.2)


@pytest.mark.parametrize(
    "name", ["=A1", "+1", "-x", "@SUM(1)", "\t1", " =1", "007", "1-2", "TRUE", "May 4"]
)
def test_names_that_a_spreadsheet_would_change_are_marked_as_text(name):
    assert as_text(name) == f"'{name}"
    assert [as_text(plain) for plain in ("Zoë", "May", "Crowd.0001")] == [
        "Zoë",
        "May",
        "Crowd.0001",
    ]


def test_a_formula_after_a_semicolon_is_marked_too():
    assert as_text("Sign;=A1") == "Sign;'=A1"


def test_a_large_crowd_is_sampled_but_its_principals_are_not():
    crowd = [agent(f"{n}", n % 20 - 25.0, n // 20 - 10.0) for n in range(400)]
    watch = Watch(cup(), [agent(), *crowd], principals=frozenset([0])).run(1)
    thoughts = np.bincount(watch.minds.records()["minds/thoughts"]["agent"])
    assert thoughts[0] >= 6 and 2 < thoughts[1:].mean() < 4
    assert {event.subject for event in watch.events} == {"Cup"}
    state = Recollection(watch.minds.records()).mind_at(184, 1.0)
    assert len(state.working) == 5 and len(watch.minds.beliefs(184)) > 20
