"""Bodies to look at: the generated human, and the meshes that instances share."""
