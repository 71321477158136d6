"""The disk, git and cache files. Rules and operations reach these only through a Host."""
