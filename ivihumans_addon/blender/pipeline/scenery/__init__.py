"""The set: reading it as a render shows it, and following what moves in it."""
