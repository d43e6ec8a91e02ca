"""Shared worlds: the protocol of docs/protocol.md, its server and its client."""
