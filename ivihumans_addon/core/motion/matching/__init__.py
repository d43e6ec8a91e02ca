"""Motion matching: analyse captures, search them step by step, and play them on planned feet."""
