"""Photographs as sets: a floor to paint, a backdrop, named objects, and the picture's own light."""

NEEDS = ("story",)
