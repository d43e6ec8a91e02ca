"""Tasks that several verbs are built from: walking, seating, using an object."""
