"""Finds orders that no owner would leave for their agent, by their act and its object."""
