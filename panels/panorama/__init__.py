"""The Ground > Panoramas panels."""
