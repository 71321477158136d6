"""Scanners for text that must not persist as trusted memory."""
