"""Suitcases, prams, trolleys, canes and wheelchairs."""
