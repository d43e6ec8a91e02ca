"""The smart objects during a run: their properties, slots, lines, doors and props."""
