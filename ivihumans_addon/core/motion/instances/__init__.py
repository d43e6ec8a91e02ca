"""What a crowd bake stores: a few bodies with looped motion, and each person's course."""
