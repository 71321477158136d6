"""Setting memls up: the hook in an agent's settings, and the sample workspace."""
