"""From a picture of a drawing to the outlines of walls.

A picture is (rows, columns, 3) uint8 sRGB, with its top row first. A point on it is (x, y) in
pixels from its top left corner, so the middle of the first pixel is (0.5, 0.5).
"""
