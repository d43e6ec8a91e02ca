"""The calls of batches in `api`."""

from .take_files import load_take

__all__ = ["load_take"]
