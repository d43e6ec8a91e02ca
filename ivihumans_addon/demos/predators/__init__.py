"""The predators demo."""

NUMBER = 3
SUMMARY = "Hunters with a long, narrow view stalk prey that see all round"
