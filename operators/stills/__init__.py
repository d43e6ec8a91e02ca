"""The brush and the buttons of posed people."""
