"""Compiling every kernel ahead of its first call, in other processes."""
