"""The server of the command line."""
