"""Notes and code lead to each other: from a citation to the code, and from a source file to its notes."""
