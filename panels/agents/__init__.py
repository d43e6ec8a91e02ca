"""The Agents panel and its sub-panels."""
