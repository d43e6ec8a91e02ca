"""Views into minds, live or at a frame of the take: overlays, the heat map and reports."""
