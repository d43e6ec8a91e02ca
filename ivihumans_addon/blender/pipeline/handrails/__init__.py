"""Who holds handrails unasked."""
