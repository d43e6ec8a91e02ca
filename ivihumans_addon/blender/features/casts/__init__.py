"""Casts: folders of the studio's own characters, read into the file and offered as assets."""
