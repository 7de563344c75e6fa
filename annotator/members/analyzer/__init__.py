"""The context-free morphological analyzer of Lee et al. 2010, section 2."""
