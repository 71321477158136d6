"""A store's entries, how its links resolve, and what each check depends on."""
