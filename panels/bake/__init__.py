"""The Bake and Render panel and its sub-panels."""
