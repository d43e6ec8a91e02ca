"""Idle life: what people do while they stand or sit, unless they are asked for something else."""
