"""The Objects panel and its sub-panels."""
