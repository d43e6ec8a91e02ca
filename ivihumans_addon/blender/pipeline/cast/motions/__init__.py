"""Motion libraries: which one an agent has, and reading its folders and actions."""
