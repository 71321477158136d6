"""Bringing text in: files, web pages, PDFs, and the user's writer."""
