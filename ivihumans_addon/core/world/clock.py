"""Simulated time. It is 0 at the scene's first frame, and negative during the pre-roll."""

STEPS_PER_SECOND = 24
STEP = 1 / STEPS_PER_SECOND
LONGEST_RUN = 86_400  # seconds
