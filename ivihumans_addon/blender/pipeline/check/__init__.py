"""Check Scene: all that would stop a run, a bake or a render, or look wrong in one."""
