"""The body: skeleton, figure, gait, gaze, gesture, face and the mixing of motions."""
