"""The Agents > Acting > Performer panel."""
