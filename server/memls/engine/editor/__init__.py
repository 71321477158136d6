"""The engine as a language server uses it. Positions are offsets into a file's text."""
