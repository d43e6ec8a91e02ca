"""Each agent's part in a bake: the objects that play it, its clips, props and curves."""
