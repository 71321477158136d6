"""Recall: the keyword index, embeddings and ranking."""
