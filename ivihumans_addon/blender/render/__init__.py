"""From a scene to an MP4."""

from .settings import CLASSES, POINTERS  # noqa: F401
