"""Every verb works from every source, and a new one needs only its file."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from furnishings import chair, happened, machine, position, problems, room
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.actions.registry import listed_verbs
from verb_table import SOURCES, failures

SPIN = """
from dataclasses import dataclass

from ..parameters import Parameter
from ..task import Task
from ..tasks.walking import Face
from ..verb import Verb

ANGLE = Parameter("angle", 2.0, "Angle", "How far to turn", 0, 3, "rad")


@dataclass(eq=False)
class Spin(Task):
    def begin(self, actor):
        return self.call(Face(actor.heading + ANGLE.of(actor.action)))


VERB = Verb("SPIN", "Spin", "Turn on one heel", parameters=(ANGLE,), task=Spin)
"""
WITH_SPIN = """
import os, sys
from ivihumans.ivihumans_addon.core.actions import verbs
verbs.__path__.append(sys.argv[1])
import bpy, verb_table
from ivihumans import api

failed = {source: verb_table.failures(source, ["SPIN"]) for source in verb_table.SOURCES}
assert not any(failed.values()), failed
step = api.add_step(api.add_agent("Ana", (0, 0, 0)), "SPIN", parameters={"angle": 1.5})
assert step.parameters == {"angle": 1.5}
for operator, choice in (
    ("add_step", "verb"), ("add_reaction", "response"), ("add_action", "kind"),
    ("add_direction", "direction"),
):
    items = getattr(bpy.ops.ivihumans, operator).get_rna_type().properties[choice].enum_items
    assert "Spin" in [item.name for item in items], operator
os._exit(0)
"""


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.slow
def test_every_verb_has_its_effect(source):
    failed = failures(source, [verb.name for verb in listed_verbs()])
    assert not failed, "\n".join(map(str, failed.items()))


@pytest.mark.slow
def test_a_need_is_met_by_waiting_at_the_head_of_a_line(scene):
    room()
    effects, slots = [("patience", "=", 0)], [(0, -1, 0, 1.57), (0, -2, 0, 1.57)]
    stop = machine("Stop", 0, 0)
    api.set_action(stop, "Line", kind="WAIT_IN_LINE", slots=slots, effects=effects, duration=3)
    api.add_need("Human", "patience", start=90, rise=0)
    for number, name in enumerate("AB"):
        api.add_agent(name, (0, -2 - number, 0), senses=False)
    waits = [a.phases for a in actions_of(api.simulate(9)) if a.verb == "WAIT_IN_LINE"]
    assert [each.end for each in waits] == pytest.approx([3.2, 6.6], abs=0.7)


@pytest.mark.slow
def test_a_share_of_a_seated_crowd_stands_up_one_after_another(scene):
    room()
    seats = [(x, 0, 0.45) for x in np.arange(-4, 4, 1.0)]
    for x, y, _ in seats:
        api.set_action(chair(f"Chair {x}", x, y), "Sit", duration=0.5)
    api.set_activity(api.add_crowd("House", seats, senses=False), "STAND_UP", share=0.5, spread=4)
    times = [time for time, _ in happened(api.simulate(7), "rose from")]
    assert 2 <= len(times) <= 6 and np.ptp(times) > 1


@pytest.mark.slow
def test_a_wait_in_the_story_keeps_a_walker_and_its_next_line_back(scene):
    room()
    api.add_agent("Ana", (-6, 0, 0), route=[api.add_key_location("End", (6, 0, 0))], senses=False)
    api.set_screenplay("Scene: One\nStay: 0\nAna: {wait | for: 3} Now.")
    take = api.simulate(7)
    assert happened(take, "said")[0][0] == pytest.approx(3, abs=0.3) and not problems(take)
    assert position(take, "Ana", 3)[0] < -5.8 and position(take, "Ana", 7)[0] > -4


@pytest.mark.slow
def test_a_new_verb_in_one_file_works_from_every_source(tmp_path):
    (tmp_path / "spin.py").write_text(SPIN)
    support = Path(__file__).parents[2] / "support"
    program = f"import sys; sys.path.insert(0, {str(support)!r})\n{WITH_SPIN}"
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
