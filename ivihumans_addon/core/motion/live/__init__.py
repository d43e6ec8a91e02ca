"""Bodies and faces that a performer drives directly."""
