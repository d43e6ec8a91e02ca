"""The Simulate > Shared World panels."""
