"""The sidebar tab, filed as it shows: a module or a folder for each panel. Panels only draw.

Sub-panels stand in the order in which they are registered.
"""
