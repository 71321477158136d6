"""The real file system: reading, watching, and the user's folders."""
