"""What a scene needs of batches: its settings, what they vary, and bringing a take back."""
