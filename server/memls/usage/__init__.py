"""How often agents read each note. Only paths, counts and times are kept."""
