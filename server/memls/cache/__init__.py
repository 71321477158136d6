"""The cache of facts and findings. All of it can be rebuilt from the Markdown."""
