"""Read-only questions about a store, answered as plain data."""
