"""Batches: many takes, or a movie's frames, on several processes or machines.

The open file is packed as a `parcel`, and the `farm` starts a Blender `job` on it for each `task`,
on this machine or on a Dask `cluster`. The command does that itself, and the panel does it in the
`background`.
"""
