"""The author's timed gestures and lines: decided in a run, or fitted into a finished take."""
