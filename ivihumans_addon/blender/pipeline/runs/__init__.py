"""Running a simulation of the scene, and the takes that it records."""
