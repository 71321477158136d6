"""The stores in reach, and which of them a caller means."""
