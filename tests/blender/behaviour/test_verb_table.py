"""Every verb works from every source, and a new one needs only its file."""

import subprocess
import sys
from pathlib import Path

import pytest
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
def test_a_new_verb_in_one_file_works_from_every_source(tmp_path):
    (tmp_path / "spin.py").write_text(SPIN)
    support = Path(__file__).parents[2] / "support"
    program = f"import sys; sys.path.insert(0, {str(support)!r})\n{WITH_SPIN}"
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
