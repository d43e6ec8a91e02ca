"""Keep the artist's work on baked things from one bake to the next."""
