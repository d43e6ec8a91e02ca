"""Checking a scene, and turning what is found into a list for its author."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy

from ....core.problems import Finding, gathering, skipping
from ...base.restoring import unkeyed_values_kept
from ...base.versions import NEWER_FORMAT, is_newer
from ..runs.run import require_idle
from .baking import check_bake
from .filming import check_files, check_render
from .running import check_run
from .subjects import Subjects


class Problem(NamedTuple):
    severity: str  # "ERROR" stops a run, a bake or a render. "WARNING" would only look wrong
    message: str
    object: bpy.types.Object | None  # the one to mend, if it is an object


def check_scene() -> list[Problem]:
    """Every problem of the scene, errors first. The scene is left as it is."""
    context = bpy.context
    require_idle()
    if is_newer(context.scene):
        return [Problem("ERROR", NEWER_FORMAT, None)]
    with gathering() as findings, unkeyed_values_kept():
        for check in (check_run, check_bake, check_render, check_files):
            with skipping():
                check(context)
    return list(_listed(context.scene, findings))


def _listed(scene: Any, findings: list[Finding]) -> Iterator[Problem]:
    """Each once. What is wrong with many of a crowd is told of the first."""
    subjects, told = Subjects(scene), set()
    first: dict[tuple[Any, str], Problem] = {}
    counts: Counter[tuple[Any, str]] = Counter()
    for finding in sorted(findings, key=lambda finding: not finding.stops):
        if finding.message not in told:
            told.add(finding.message)
            obj, member = subjects.of(finding)
            kind = obj, finding.message.replace(f"'{member}'", "") if member else finding.message
            first.setdefault(
                kind, Problem("ERROR" if finding.stops else "WARNING", finding.message, obj)
            )
            counts[kind] += 1
    for kind, problem in first.items():
        more = f" The same goes for {counts[kind] - 1:,} more of its crowd." * (counts[kind] > 1)
        yield problem._replace(message=problem.message + more)
