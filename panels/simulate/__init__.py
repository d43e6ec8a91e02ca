"""The Simulate panel and its sub-panels."""
