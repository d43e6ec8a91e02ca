"""The tennis demo."""

NUMBER = 8
SUMMARY = "Two players find the ball by sight, and a referee calls the score"
