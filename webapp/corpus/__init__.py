"""Documents, sentences and eojeols, and importing them."""
