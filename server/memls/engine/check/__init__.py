"""A whole check, as the command line and agents run it."""
