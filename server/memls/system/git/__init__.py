"""Running git, and reading what it prints."""
