"""Finding stores and their configuration, and noticing when they change."""
