"""Holding what a note cites against the code and its history."""
