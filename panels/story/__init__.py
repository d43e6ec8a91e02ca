"""The Story panel and its sub-panels."""
