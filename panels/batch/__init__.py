"""The Simulate > Batch panel."""
