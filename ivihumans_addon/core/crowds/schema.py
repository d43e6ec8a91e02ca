"""The schema of who left by which exit."""

from ..schemas import FAR, Schema, Table

SCHEMA = Schema({"crowds/leaving": Table("time:f agent:i exit:i", ranges={"exit": (0, FAR)})})
