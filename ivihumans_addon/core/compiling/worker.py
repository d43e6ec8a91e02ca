"""A process that compiles the kernels of each module that no other worker has claimed."""

import os
from itertools import groupby
from pathlib import Path

from ..kernels import cache_in
from ..processes import leave_if_orphaned
from .specimens import specimen_calls


def main(cache: str, claims: str) -> None:
    """A claim is a file in the folder `claims`. Its size is the number of kernels that are done."""
    cache_in(Path(cache))
    for module, group in groupby(specimen_calls(), lambda call: call.func.function.__module__):
        claim = Path(claims, module)
        try:
            claim.touch(exist_ok=False)
        except FileExistsError:
            continue
        for done, call in enumerate(group, 1):
            leave_if_orphaned()
            call.func.compile_for(*call.args)
            os.truncate(claim, done)
