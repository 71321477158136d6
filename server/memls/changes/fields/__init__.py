"""The fields that a note lacks, and what can go into them."""
