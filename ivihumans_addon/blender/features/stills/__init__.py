"""Stills: posed people who are brushed in, composed for the camera, or frozen from a take."""
