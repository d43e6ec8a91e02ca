"""The features, one to a folder: crowds, story, whiteboard, tennis and the rest.

A feature is declared in its `feature.py`, and the rest of the add-on never names it. Another
feature may import only its `calls.py`, and then lists it in the `NEEDS` of its `__init__.py`.
"""
