"""The sidebar tab: a module or a folder for each panel, and a folder for each feature.

Panels only draw. Sub-panels stand in the order of their `bl_order`.
"""
