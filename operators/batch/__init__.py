"""The operators of batches."""
