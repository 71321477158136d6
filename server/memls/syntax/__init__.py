"""Text to Document. The only importer of the Markdown and YAML libraries."""
