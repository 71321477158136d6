"""Running the rules over a store, and applying their fixes until none is left."""
