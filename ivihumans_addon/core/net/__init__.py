"""Shared worlds: the protocol of docs/reference/protocol.md, its server and its client."""
