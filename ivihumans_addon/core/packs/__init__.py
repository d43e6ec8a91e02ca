"""Packs of outside assets: fetch them from their makers, check them, install and remove them.

A kind of asset is one file, as `makehuman.py`: what its makers offer, and how to know its zips.
"""
