"""Trust: what an entry rests on, how trust falls, and what agents may see and change."""
