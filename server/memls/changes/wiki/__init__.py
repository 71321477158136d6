"""Writing a wiki's pages in the form of their neighbours."""
