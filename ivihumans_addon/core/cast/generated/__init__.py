"""The built-in human: a look drawn from a seed, and the skinned surfaces modelled from it."""
