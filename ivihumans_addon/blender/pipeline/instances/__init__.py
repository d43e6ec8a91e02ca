"""The crowd bake: courses stored as geometry, and shared bodies moved by Geometry Nodes."""
