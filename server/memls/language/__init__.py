"""What memls knows of human language: words of each kind, dates in prose, and the end of a sentence."""
