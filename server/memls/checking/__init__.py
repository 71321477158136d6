"""Running the rules over a store, and their fixes to a fixed point."""
