"""One rule per module, with its explanation, example, check and fixes."""
