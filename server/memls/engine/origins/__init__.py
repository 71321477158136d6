"""Serving the origins of lines, and a person's review of them."""
