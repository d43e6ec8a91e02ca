"""Suitcases, prams, trolleys, canes and wheelchairs: their models, and how people use them."""
