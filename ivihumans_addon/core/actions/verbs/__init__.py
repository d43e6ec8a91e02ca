"""The verbs. Each module here defines one, as `VERB`, and the registry finds it."""
