"""Lists and text among a take's records, which must all be arrays."""

import json
from typing import Any

import numpy as np

from ..arrays import Array


def json_record(value: Any) -> Array:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def json_of(record: Array) -> Any:
    return json.loads(record.tobytes())
