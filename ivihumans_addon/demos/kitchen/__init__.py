"""The kitchen demo."""

NUMBER = 2
SUMMARY = "Two ways of attending in the diner's kitchen: only one notices a hum"
