"""Motion: the skeleton, gait, gaze, gesture, face, and mixing them into poses."""
