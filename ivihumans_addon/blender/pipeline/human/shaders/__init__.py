"""The node groups that all realistic people share, one for each kind of surface."""
