"""Until registration.py lists these modules itself."""

from ..operators import check
from . import film, objects, overlays

CLASSES = (*check.CLASSES, *overlays.CLASSES, *film.CLASSES, *objects.CLASSES)
