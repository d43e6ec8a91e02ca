"""Spoken lines: their words and sounds in time, and the lips and hands that go with them."""
