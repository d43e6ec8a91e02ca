"""`ivihumans batch`: many takes, or a movie's frames, on Dask's workers.

The command packs the open file as a `parcel`, and the `farm` gives each `task` to a worker, which
starts a Blender on it. All that the Blender `job` makes comes back through Dask.
"""
