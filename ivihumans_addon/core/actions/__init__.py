"""Actions: the record, the registry of verbs, and the executor that every decider goes through."""
