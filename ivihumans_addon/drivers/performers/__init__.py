"""The drivers of a served agent's body and face."""
