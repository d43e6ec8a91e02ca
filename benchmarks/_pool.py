"""Processes that each load a Blender of their own."""

import multiprocessing
import sys
from multiprocessing.pool import Pool
from pathlib import Path


def _forget_blender() -> None:
    """A parent that has loaded bpy hands down a path on which Blender's scripts hide the module."""
    sys.path[:] = [each for each in sys.path if not {"bpy", "scripts"} <= set(Path(each).parts)]


def blender_pool() -> Pool:
    return multiprocessing.get_context("spawn").Pool(initializer=_forget_blender)
