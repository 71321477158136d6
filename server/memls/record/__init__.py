"""The record: every version of the notes that git does not hold, and what else memls keeps about notes."""
