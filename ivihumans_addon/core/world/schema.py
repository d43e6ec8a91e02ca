"""The schema of what the author dragged during a run."""

from ..schemas import Schema, Table

SCHEMA = Schema({"drags/rows": Table("object:U seconds:f values:f18")})
