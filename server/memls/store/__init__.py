"""A store's entries, how its links resolve, and who depends on what."""
