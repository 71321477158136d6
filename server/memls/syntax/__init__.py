"""Parsing text into a Document. Only this package imports the Markdown and YAML libraries."""
