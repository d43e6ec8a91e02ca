"""Until registration.py drops this name."""
