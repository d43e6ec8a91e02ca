"""Agents that performers drive: what their latest postures and faces make of them."""
