"""Following a change of the scene's unit scale."""
