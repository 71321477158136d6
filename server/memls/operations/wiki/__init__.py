"""The steps that ingesting and compiling share."""
