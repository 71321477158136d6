"""The building blocks of fixes and operations."""
