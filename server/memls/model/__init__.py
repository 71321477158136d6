"""The plain data that every other layer shares."""
