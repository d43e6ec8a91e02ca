"""The operators of the Story panel."""
