"""Smart objects, senses and profiles in a scene; ray casters; and the views into minds."""
