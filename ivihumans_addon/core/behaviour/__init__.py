"""What agents do: where they are bound, and what they know of the way."""
