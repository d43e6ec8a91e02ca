"""Smart objects' actions, profiles' needs and reactions, and agents' scripts."""
