"""Committing a Plan: the gate, the lock, the journal and git."""
