"""Where people walk: footings, paint, places, and the ground that is built from them."""
