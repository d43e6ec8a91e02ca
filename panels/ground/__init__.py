"""The Ground panel and its sub-panels."""
