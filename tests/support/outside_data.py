"""The folder of files that other people made, which is not part of the project."""

import os
from pathlib import Path

DATA = Path(os.environ.get("IVIHUMANS_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
