"""The schema of what the author dragged during a run, and of where aids were."""

from ..schemas import Schema, Table
from .aids import WAY_ROW, WAYS, AidKind

SCHEMA = Schema(
    {
        "drags/rows": Table("object:U seconds:f values:f18"),
        WAYS: Table(WAY_ROW, {"kind": (min(AidKind), max(AidKind)), "reach": (0, 10)}),
    }
)
