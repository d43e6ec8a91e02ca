"""Nothing else runs the benchmarks, so a renaming would break them unseen."""

import sys
from pathlib import Path

import pytest
from commands import run


@pytest.mark.slow
def test_every_benchmark_can_be_imported():
    printed = run(sys.executable, "-m", "benchmarks", "--help", cwd=Path(__file__).parents[3])
    assert "motion" in printed and "whiteboard" in printed
