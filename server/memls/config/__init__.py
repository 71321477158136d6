"""Reading configuration files and baselines."""
