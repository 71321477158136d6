"""Finding stores on disk."""
