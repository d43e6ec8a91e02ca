"""Actions: one record, one registry of verbs and one executor."""
