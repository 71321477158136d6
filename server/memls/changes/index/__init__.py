"""Keeping an index in step with its entries, and within its budget."""
