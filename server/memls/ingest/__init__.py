"""Reading outside sources, and asking the user's writer for prose."""
