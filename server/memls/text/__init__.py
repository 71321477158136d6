"""Offsets, lines, edits, paths and other plain-text tools."""
