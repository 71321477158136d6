"""The language server for AI-agent memory."""

__version__ = "0.2.0"
