"""What agents sense, attend to and remember."""
