"""The command table, and the way from a request to a written Plan."""
