"""The plaza demo."""

NUMBER = 4
SUMMARY = "Two thousand people round a fountain; some stop for a street performer"
NEEDS = ("crowds",)
