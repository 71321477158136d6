"""Trust: what an entry is built on, how trust is lowered, and what agents may see and change."""
